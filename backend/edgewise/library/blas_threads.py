"""One BLAS thread while the engine answers.

Its matrices are small, and numpy and SciPy each bring threads that spin while the other's work. With them, an edit
on curved data takes several times as long.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import scipy.linalg  # noqa: F401 (so that the controller finds its BLAS)
from threadpoolctl import ThreadpoolController

# Set one by one: the controller's own `limit` describes every library first, which takes longer.
_libraries = ThreadpoolController().select(user_api="blas").lib_controllers
_lock = Lock()
_callers = 0
_own_threads: list[int] = []


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the last thread to leave gives the caller's own setting back."""
    global _callers
    with _lock:
        if not _callers:
            _own_threads[:] = [library.num_threads for library in _libraries]
            for library in _libraries:
                library.set_num_threads(1)
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if not _callers:
                for library, threads in zip(_libraries, _own_threads, strict=True):
                    library.set_num_threads(threads)
