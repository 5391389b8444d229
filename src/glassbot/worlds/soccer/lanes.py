"""Games side by side. A page holds one value of each field for each of its lanes.

Fields lie at fixed offsets within a record, which lets the compiler turn a loop over the lanes into
vector instructions.
"""

from typing import Any

import numpy as np

from glassbot.core.arrays import Records
from glassbot.core.jit import jitable

# A whole page stays in the processor's nearest cache.
LANES = 64
_WIDEST_VECTOR = 8


def page_type(**fields: type[np.float64 | np.int64 | np.uint64]) -> np.dtype[Any]:
    return np.dtype((np.record, [(name, kind, LANES) for name, kind in fields.items()]), align=True)


@jitable
def padded(lanes: int) -> int:
    """Whole vectors cost less than a remainder, and stepping a spare lane does no harm."""
    return (lanes + _WIDEST_VECTOR - 1) & -_WIDEST_VECTOR


@jitable
def copy_lane(pages: Records, source: int, target: int) -> None:
    cells = pages.view(np.uint64)
    for field in range(0, len(cells), LANES):
        cells[field + target] = cells[field + source]
