"""Names for the array types that cross the contracts. Docstrings give their axes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.int32]
Indices: TypeAlias = NDArray[np.uint32]
Keys: TypeAlias = NDArray[np.uint64]
Singles: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]

# A structured array, and one element of it. Their fields are known only at run time.
Records: TypeAlias = NDArray[Any]
Record: TypeAlias = Any

# Numba tests a signed index for being negative on every use, which stops vectorization.
unsigned = np.uint64
