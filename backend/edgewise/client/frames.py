"""DataFrames from the lists in an answer."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame


def frame_of(
    rows: Sequence[Mapping[str, Any]], *columns: str, nested: Mapping[str, Sequence[str]] = {}
) -> "DataFrame":
    """A table that begins with `columns`, also when it is empty.

    `nested` names objects and their keys, which become columns such as `raw_low`, also where the object is null.
    So the columns never depend on the values.
    """
    import pandas as pd

    frame = pd.DataFrame(rows)
    spread = {
        f"{name}_{key}": [row[name][key] if row.get(name) else float("nan") for row in rows]
        for name, keys in nested.items()
        for key in keys
    }
    frame = frame.drop(columns=list(nested), errors="ignore").assign(**spread) if nested else frame
    return frame.reindex(columns=[*columns, *(name for name in frame.columns if name not in columns)])


def frame_of_columns(answer: Mapping[str, Any], kinds: Mapping[str, Any]) -> "DataFrame":
    """A table of an answer's arrays. A column's kind is its dtype, `list`, or the field that its numbers index."""
    import numpy as np
    import pandas as pd
    from pandas.api.internals import create_dataframe_from_blocks

    def column(values: Any, kind: Any) -> Any:
        if isinstance(kind, str):
            return _labels(tuple(answer[kind])).take(np.asarray(values, int))
        return (
            np.fromiter(map(list, values), object, len(values)) if kind is list else np.asarray(values, kind)
        )

    # The constructor's checks would take longer than an edit's mathematics.
    arrays = [column(answer[name], kind) for name, kind in kinds.items()]
    blocks = [
        (each[None] if isinstance(each, np.ndarray) else each, np.array([at]))
        for at, each in enumerate(arrays)
    ]
    frame: DataFrame = create_dataframe_from_blocks(
        blocks, pd.RangeIndex(len(arrays[0])), _header(tuple(kinds)).view()
    )
    return frame


@lru_cache(maxsize=8)
def _labels(words: tuple[str, ...]) -> Any:
    import pandas as pd

    return pd.array(words, "str")


@lru_cache(maxsize=8)
def _header(names: tuple[str, ...]) -> Any:
    import pandas as pd

    return pd.Index(_labels(names))


def with_attrs(frame: "DataFrame", answer: Mapping[str, Any], *left_out: str) -> "DataFrame":
    """The rest of the answer goes into the table's `attrs`."""
    frame.attrs = {name: value for name, value in answer.items() if name not in left_out}
    return frame
