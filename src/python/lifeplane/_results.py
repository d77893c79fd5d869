"""Memory for large results.

Touching fresh memory for the first time takes longer than a short run, so the memory of a dropped result
is reused for the next one. The memory is in ordinary pages. The huge pages that numpy asks for are quicker
to get on some machines, but several times slower on virtual machines that hand them back to the host.
"""

import math
import mmap
import weakref
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

# In bytes. The allocator reuses smaller results by itself, and a larger one is too much to hold on to.
SMALLEST, LARGEST = 1 << 22, 1 << 28

_dropped: deque[mmap.mmap] = deque(maxlen=1)


def empty(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Like `np.empty`."""
    size = math.prod(shape) * dtype.itemsize
    if not SMALLEST <= size <= LARGEST or dtype.hasobject:
        return np.empty(shape, dtype)
    try:
        memory = _dropped.pop()
    except IndexError:
        memory = None
    if memory is None or len(memory) != size:
        try:
            memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        except OSError as error:
            raise MemoryError(f"the system has no room for {size >> 20} MiB more") from error
    # Every view of the result has this array as its base.
    whole = np.frombuffer(memory, dtype)
    # Do not recycle the memory at exit, when a handler or a thread may still be using it.
    weakref.finalize(whole, _dropped.append, memory).atexit = False
    return whole.reshape(shape)
