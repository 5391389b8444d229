"""Matplotlib figures in the pages' style, as SVG that a page can hold and recolour."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from xml.etree import ElementTree

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from glassbot.core.arrays import Doubles

# page.css knows these colours, and has others for a dark page.
INK, MUTED, RULE = "#1c2430", "#5d6877", "#dde1e7"
BLUE, ORANGE, GREEN, PURPLE, GOLD = "#2563c9", "#d9622b", "#1f8a70", "#8a5cc2", "#b58a00"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, GOLD, MUTED)

SIGNATURE = "glassbot report"
"""Each SVG names it as its creator."""

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "glassbot",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Arial"],
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": MUTED,
    "axes.facecolor": "none",
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={list(SERIES)})",
    "axes.xmargin": 0,
    "axes.formatter.useoffset": False,
    **{f"axes.spines.{side}": False for side in ("top", "right", "left")},
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "ytick.major.size": 0,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.3,
    "legend.frameon": False,
    "legend.handlelength": 1.1,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.1,
    "legend.borderaxespad": 0,
}
_LEGEND_ROW = 0.19
_MOST_POINTS = 300
_SVG = "http://www.w3.org/2000/svg"
_FONT = re.compile(r"(?:\d{3} )?([\d.]+px) .*")


@dataclass
class Plot:
    name: str
    """Of its file."""
    title: str
    note: str = ""
    svg: str = ""

    @property
    def inline(self) -> Markup:
        """Styles become attributes, since the page's policy allows no style but its own."""
        root = ElementTree.fromstring(self.svg)
        for parent in list(root.iter()):
            parent.tag = parent.tag.removeprefix(f"{{{_SVG}}}")
            parent[:] = [child for child in parent if not _is_dispensable(child)]
            for declaration in filter(str.strip, parent.attrib.pop("style", "").split(";")):
                name, value = (part.strip() for part in declaration.split(":", 1))
                if name == "font":
                    name, value = "font-size", _FONT.sub(r"\1", value)
                if name != "font-family":
                    parent.set(name, value)
            if parent.tag == "g":
                parent.attrib.pop("id", None)
            if link := parent.attrib.pop("{http://www.w3.org/1999/xlink}href", None):
                parent.set("href", link)
        root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": self.title}
        return Markup(ElementTree.tostring(root, "unicode"))


def _is_dispensable(element: ElementTree.Element) -> bool:
    is_background = element.get("id") == "background"
    return is_background or element.tag in (
        f"{{{_SVG}}}style",
        f"{{{_SVG}}}metadata",
        f"{{{_SVG}}}title",
    )


@contextmanager
def drawing(
    plot: Plot, width: float = 4.4, height: float = 2.3, left: float = 0.55, legend_rows: int = 1
) -> Iterator[Axes]:
    """Fill in `plot.svg`. Margins are given in inches, since finding them would double the time."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The reader's browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        whole = height + _LEGEND_ROW * legend_rows
        figure = Figure((width, whole))
        figure.patch.set_gid("background")
        figure.subplots_adjust(left / width, 0.45 / whole, 1 - 0.2 / width, (height - 0.1) / whole)
        yield (axes := figure.subplots())
        if entries := len(axes.get_legend_handles_labels()[0]):
            axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=-(-entries // legend_rows))
        text = io.StringIO()
        figure.savefig(
            text, format="svg", metadata={"Date": None, "Creator": SIGNATURE, "Title": plot.title}
        )
    plot.svg = text.getvalue()


def thinned(values: Doubles) -> Doubles:
    """A long series as the means of equal stretches."""
    if len(values) <= _MOST_POINTS:
        return values
    return np.array([stretch.mean() for stretch in np.array_split(values, _MOST_POINTS)])


def over_time(axes: Axes, clock: str) -> None:
    axes.set_xlabel(clock)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")
