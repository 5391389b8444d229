"""Labelled graphs as DOT and as SVG.

For SVG, Graphviz places blank boxes, and the text is put in afterwards in a monospaced face. So
the picture does not depend on the fonts of the machine that draws it, and fits wherever it shows.
"""

from collections.abc import Iterator
from html import escape
from itertools import pairwise
from typing import Any, NamedTuple
from unicodedata import east_asian_width

_FONT_SIZE, _CHARACTER, _LINE, _PADDING, _MARGIN = 12, 7.25, 15, 8, 6
_FONTS = "ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace"
_INK, _MUTED, _FILL = "#1c2430", "#5d6877", "#f3f5f8"
_POINTS_IN_AN_INCH = 72
# Beyond this, rows take seconds to lay out. Springs take their place, and labels become tooltips.
_MOST_EDGES_IN_ROWS = 60


class Label(NamedTuple):
    heading: str = ""
    text: tuple[str, ...] = ()
    note: str = ""
    most_lines: int | None = None
    """A picture cuts a longer text short, and gives all of it as a tooltip."""

    def lines(self, cut: bool) -> list[tuple[str, str]]:
        """Each with its role."""
        text = self.text
        if cut and self.most_lines and len(text) > self.most_lines:
            text = (*text[: self.most_lines - 1], "…")
        lines = [("heading", self.heading), *(("text", line) for line in text), ("note", self.note)]
        return [(role, line) for role, line in lines if line]


class Node(NamedTuple):
    key: str
    label: Label | None
    """None for a dot."""
    part: int | None = None


class Edge(NamedTuple):
    tail: str
    head: str
    label: Label | None = None
    dashed: bool = False


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    column: tuple[str, ...] = ()
    """Nodes to stand one below the other. The graph then runs from left to right."""


def write_dot(graph: Graph) -> str:
    drawing = _new_drawing(graph)
    drawing.node_attr.update(style="rounded", fontname="monospace")
    drawing.edge_attr.update(fontname="monospace")
    for key, label, _ in graph.nodes:
        drawing.add_node(key, **({"label": _dot_label(label)} if label else {"shape": "point"}))
    for edge in graph.edges:
        text = _dot_label(edge.label) if edge.label else ""
        drawing.add_edge(edge.tail, edge.head, label=text, **_course(graph, edge))
    return str(drawing.to_string())


def write_svg(graph: Graph) -> str:
    tangled = not graph.column and len(graph.edges) > _MOST_EDGES_IN_ROWS
    drawing = _laid_out(graph, tangled)
    left, bottom, right, top = _numbers(drawing.graph_attr["bb"])
    width, height = round(right - left + 2 * _MARGIN), round(top - bottom + 2 * _MARGIN)
    corner = f"{left - _MARGIN:.0f}", f"{-top - _MARGIN:.0f}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{" ".join(corner)} {width} {height}" font-family="{_FONTS}" '
        f'font-size="{_FONT_SIZE}" text-anchor="middle" fill="{_INK}">',
        f'<rect class="paper" x="{corner[0]}" y="{corner[1]}" width="{width}" height="{height}" '
        'fill="white"/>',
        *(
            "".join(_edge(edge, drawing.get_edge(edge.tail, edge.head, str(place)).attr))
            for place, edge in enumerate(graph.edges)
        ),
        *("".join(_node(node, drawing.get_node(node.key).attr)) for node in graph.nodes),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _new_drawing(graph: Graph) -> Any:
    from pygraphviz import AGraph

    drawing = AGraph(name="controller", strict=False, directed=True)
    drawing.node_attr.update(shape="box", label="")
    if graph.column:
        drawing.graph_attr["rankdir"] = "LR"
        column = drawing.add_subgraph(name="column", rank="same")
        column.add_edges_from(pairwise(graph.column), style="invis")
    return drawing


def _course(graph: Graph, edge: Edge) -> dict[str, str]:
    if graph.column:
        return {"tailport": "e", "headport": "w", "minlen": "1" if edge.label else "3"}
    # Dashed edges keep to the left, since loops and labels lie on the right.
    return {"style": "dashed", "tailport": "w", "headport": "w"} if edge.dashed else {}


def _dot_label(label: Label) -> str:
    """An HTML-like label, in which only the backslash has a meaning beyond HTML's."""
    lines = [escape(line).replace("\\", "\\\\") for _, line in label.lines(cut=False)]
    if label.heading:
        lines[0] = f"<b>{lines[0]}</b>"
    return f"<{'<br/>'.join(lines)}>"


def _laid_out(graph: Graph, tangled: bool) -> Any:
    drawing = _new_drawing(graph)
    drawing.graph_attr.update(nodesep=0.25, ranksep=0.3, overlap="vpsc", sep="+14")
    drawing.node_attr.update(fixedsize="true")
    drawing.edge_attr.update(arrowsize=0.7)
    for node in graph.nodes:
        width, height = (size / _POINTS_IN_AN_INCH for size in _box(node))
        drawing.add_node(node.key, width=width, height=height)
    for place, edge in enumerate(graph.edges):
        blank = ""
        if edge.label and not tangled:
            width, height = _extent(edge.label)
            size = f'width="{width + _PADDING:.0f}" height="{height:.0f}"'
            blank = f'<<table border="0" cellspacing="0"><tr><td {size}></td></tr></table>>'
        drawing.add_edge(edge.tail, edge.head, str(place), label=blank, **_course(graph, edge))
    drawing.layout("neato" if tangled else "dot")
    return drawing


def _extent(label: Label) -> tuple[float, float]:
    lines = [line for _, line in label.lines(cut=True)]
    columns = max(sum(1 + (east_asian_width(sign) in "WF") for sign in line) for line in lines)
    return columns * _CHARACTER, len(lines) * _LINE


def _box(node: Node) -> tuple[float, float]:
    width, height = _extent(node.label) if node.label else (-_PADDING, 0)
    return width + 2 * _PADDING, height + _PADDING


def _node(node: Node, placed: Any) -> Iterator[str]:
    (x, y), (width, height) = _point(placed["pos"]), _box(node)
    if not node.label:
        yield f'<circle class="tip" cx="{x:.1f}" cy="{y:.1f}" r="{width / 2}" fill="{_MUTED}"/>'
        return
    yield '<g class="node"' + ("" if node.part is None else f' data-part="{node.part}"') + ">"
    yield (
        f'<rect x="{x - width / 2:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}" '
        f'height="{height:.1f}" rx="6" fill="{_FILL}" stroke="{_MUTED}"/>'
    )
    yield from _text(node.label, x, y)
    yield "</g>"


def _edge(edge: Edge, placed: Any) -> Iterator[str]:
    """A `pos` is "e,TIP" and then the points of a Bézier spline."""
    (tip_x, tip_y), *points = map(_point, placed["pos"].removeprefix("e,").split())
    start, *rest = (f"{x:.1f},{y:.1f}" for x, y in points)
    x, y = points[-1]
    across_x, across_y = 0.4 * (y - tip_y), 0.4 * (tip_x - x)
    dashes = ' stroke-dasharray="3 3"' if edge.dashed else ""
    yield '<g class="edge">'
    yield f'<path d="M{start}C{" ".join(rest)}" fill="none" stroke="{_MUTED}"{dashes}/>'
    yield (
        f'<polygon class="tip" points="{tip_x:.1f},{tip_y:.1f} {x + across_x:.1f},'
        f'{y + across_y:.1f} {x - across_x:.1f},{y - across_y:.1f}" fill="{_MUTED}"/>'
    )
    if edge.label and placed["lp"]:
        yield from _text(edge.label, *_point(placed["lp"]))
    elif edge.label:
        yield _tooltip(edge.label)
    yield "</g>"


def _text(label: Label, x: float, y: float) -> Iterator[str]:
    lines = label.lines(cut=True)
    if lines != label.lines(cut=False):
        yield _tooltip(label)
    looks = {"heading": ' font-weight="bold"', "text": "", "note": f' class="note" fill="{_MUTED}"'}
    for row, (role, line) in enumerate(lines):
        baseline = y + (row - (len(lines) - 1) / 2) * _LINE + _FONT_SIZE / 3
        yield f'<text x="{x:.1f}" y="{baseline:.1f}"{looks[role]}>{escape(line)}</text>'


def _tooltip(label: Label) -> str:
    return f"<title>{escape(' '.join(label.text))}</title>"


def _point(text: str) -> tuple[float, float]:
    """Graphviz's y runs upward, and SVG's downward."""
    x, y = _numbers(text)
    return x, -y


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]
