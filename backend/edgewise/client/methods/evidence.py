"""What the data say about the graph."""

from typing import TYPE_CHECKING, Literal

from edgewise.client.connection import Json, without_none
from edgewise.client.errors import Invalid, pass_on
from edgewise.client.frames import frame_of, frame_of_columns, with_attrs
from edgewise.client.methods.handle import Handle

if TYPE_CHECKING:
    from pandas import DataFrame

_NEIGHBOUR = {"op": "ops", "source": "names", "target": "names"} | dict.fromkeys(
    ("train_delta", "validation_delta", "validation_gain"), float
)
_ASSOCIATION = {
    "x": "names",
    "y": "names",
    "given": list,
    "effect": float,
    "p_value": float,
    "n": int,
    "effective_n": int,
}


class EvidenceMethods(Handle):
    def neighbours(self, limit: int | None = None) -> "DataFrame":
        """Every legal edit with what it would do to the fit and the held-out fit (Melkas et al. 2021), best first.

        Parameters
        ----------
        limit : how many to give. Default: all.

        Examples
        --------
        >>> import edgewise
        >>> study = edgewise.Study(edgewise.simulate("rain -> soil; wind"))
        >>> best = study.neighbours().iloc[0]
        >>> best.op, sorted([best.source, best.target])
        ('add', ['rain', 'soil'])
        """
        return frame_of_columns(self._columns("/neighbours/columns", limit), _NEIGHBOUR)

    def associations(self, limit: int | None = None) -> "DataFrame":
        """Test each conditional independence that the graph implies (Ankan & Textor 2025), strongest first.

        `attrs` holds the measures of the whole graph, such as `tau`, `rmsea` and `fisher_c`. No `p_value` is
        adjusted; those up to `attrs["discovery_p"]` are rejected at a false discovery rate of 5%.

        Parameters
        ----------
        limit : how many pairs to give. Default: all.

        Examples
        --------
        >>> import edgewise
        >>> study = edgewise.Study(edgewise.simulate("rain -> soil -> growth"))
        >>> study.set_graph([("rain", "soil"), ("soil", "growth")])
        >>> study.associations()[["x", "y", "given"]].values.tolist()
        [['rain', 'growth', ['soil']]]
        """
        return _associations(self._columns("/associations/columns", limit))

    def edit_with_lists(
        self, op: Literal["add", "remove", "reverse"], source: str, target: str, note: str | None = None
    ) -> "tuple[DataFrame, DataFrame]":
        """Make an edit, and give `neighbours` and `associations` just after it. On a server that is one request.

        Parameters
        ----------
        op : the method that would make the edit. The other parameters are that method's.

        Examples
        --------
        >>> import edgewise
        >>> study = edgewise.Study(edgewise.simulate("rain -> soil -> growth"))
        >>> neighbours, associations = study.edit_with_lists("add", "rain", "soil")
        >>> associations[["x", "y"]].values.tolist()[0]
        ['soil', 'growth']
        """
        if self.view["dataset_id"] is None:
            raise Invalid("no_data", f"A drawing with no data has no lists. Use `{op}`, or give it a table.")
        answer = self._edit_with_lists(op=op, source=source, target=target, note=note)
        return frame_of_columns(answer["neighbours"], _NEIGHBOUR), _associations(answer["associations"])

    def relations(self) -> "DataFrame":
        """The edges that are not straight: each curve, product and full table, with a `message` in words.

        `attrs["scales"]` lists the variables that are scored and tested on another scale than their own.

        Examples
        --------
        >>> import edgewise
        >>> table = edgewise.simulate("light -> growth")
        >>> study = edgewise.Study(table.assign(growth=table.growth + 3 * table.light.clip(upper=0)))
        >>> study.set_graph([("light", "growth")])
        >>> study.relations().message.tolist()
        ['growth rises and then levels off with light.']
        """
        answer = self._read("/relations")
        return with_attrs(
            frame_of(answer["relations"], "kind", "sources", "target", "message"), answer, "relations"
        )

    def diagnosis(self) -> Json:
        """Whether the fit carries over to held-out rows: a `verdict`, a `message`, and the `score` by block."""
        return self._read("/diagnosis")

    def _columns(self, path: str, limit: int | None) -> Json:
        return self._connection.columns("GET", self._path + path, params=without_none({"limit": limit}))


def _associations(answer: Json) -> "DataFrame":
    pass_on(answer["notices"])
    return with_attrs(frame_of_columns(answer, _ASSOCIATION), answer, "names", *_ASSOCIATION)
