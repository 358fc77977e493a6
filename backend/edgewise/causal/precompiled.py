"""Compiling with numba, and its code on disk: what was compiled on this computer, or else what came in the wheel.

The wheel's code is built by `backend/build_wheel.py`, for any processor of its builder's kind. On another system,
Python or numba it is not found, and the function is compiled on its first call.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, cast

import numpy as np
from numba import config, from_dtype, njit, types
from numba.core.caching import FunctionCache, IndexDataCacheFile

Function = TypeVar("Function", bound=Callable[..., Any])

FOLDER = Path(__file__).with_name("machine_code")
INTEGER, NUMBER = types.int64, types.float64

# The sampler runs without numba's runtime, and its callees would inherit that; these allocate.
_OPTIONS: dict[str, Any] = {"_nrt": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SUMS_IN_ANY_ORDER = {"reassoc", "contract"}


class _Cache(FunctionCache):  # type: ignore[misc]
    def _load_overload(self, sig: Any, target_context: Any) -> Any:
        if (own := super()._load_overload(sig, target_context)) is not None:
            return own
        _, (system, *_), source = self._index_key(sig, target_context.codegen())
        files = IndexDataCacheFile(FOLDER, self._impl.filename_base, self._impl.locator.get_source_stamp())
        shipped = files.load((sig, (system, "generic", ""), source))
        return shipped and self._impl.rebuild(target_context, shipped)


def kept_on_disk(function: Any) -> Any:
    """For a numba function, in place of `cache=True`."""
    try:
        function._cache = _Cache(function.__wrapped__)
    except RuntimeError:
        # A read-only install with no home folder. numba needs somewhere to write even to read the wheel's code.
        config.CACHE_DIR = _scratch().name
        function._cache = _Cache(function.__wrapped__)
    return function


_scratch = cache(TemporaryDirectory[str])


def compiled(function: Function) -> Function:
    """Compile a function at its first call. The cache notices changes to the function's own file alone."""
    return cast(Function, kept_on_disk(njit(**_OPTIONS)(function)))


def vectorised(function: Function) -> Function:
    """For a function that only compiled code in its own file calls, and whose last digits do not matter."""
    return cast(Function, njit(**_OPTIONS, fastmath=_SUMS_IN_ANY_ORDER, no_cpython_wrapper=True)(function))


def compiled_for(*arguments: object) -> Callable[[Function], Function]:
    """Load or compile a function as its module is imported, so that no edit waits for it."""

    def load(function: Function) -> Function:
        dispatcher = cast(Any, compiled(function))
        dispatcher.compile(arguments)
        dispatcher.disable_compile()
        return cast(Function, dispatcher)

    return load


def array_of(dtype: type, dimensions: int, written: bool = False) -> object:
    """The type of a contiguous argument."""
    return types.Array(from_dtype(np.dtype(dtype)), dimensions, "C", readonly=not written)
