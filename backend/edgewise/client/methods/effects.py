"""From the graph to an effect."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, cast

from edgewise.client.connection import Json
from edgewise.client.frames import frame_of, with_attrs
from edgewise.client.methods.handle import Handle

if TYPE_CHECKING:
    from pandas import DataFrame

EffectKind = Literal["total", "direct"]

Target = Literal["all", "treated", "overlap"]
Estimator = Literal["doubly_robust", "regression", "front_door"]

_INTERVAL = ("estimate", "low", "high", "standard_error")


class EffectMethods(Handle):
    def choose_effect(self, exposure: str, outcome: str, **estimand: Any) -> None:
        """Choose the effect that the questions aim at, and that the report and the scripts are about.

        It is the default of the methods below.

        Parameters
        ----------
        exposure, outcome : the cause and its effect.
        **estimand : any of `effect`, `adjust`, `level`, `target`, `estimator`, `instrument` and `by`, as for `effect`.
        """
        adjust = _named(estimand.pop("adjust", None))
        self.change("PUT", "/query", exposure=exposure, outcome=outcome, adjust=adjust, **estimand)

    def adjustment_sets(
        self, exposure: str | None = None, outcome: str | None = None, effect: EffectKind | None = None
    ) -> list[set[str]]:
        """All minimal adjustment sets: [] when none exists, [set()] when none is needed.

        Parameters
        ----------
        exposure, outcome : default: those of `choose_effect`.
        effect : "total", or "direct" for that of the edge alone. Default: that of `choose_effect`, or else "total".

        Examples
        --------
        >>> import edgewise
        >>> study = edgewise.Study()
        >>> study.import_graph("rain -> soil -> growth; rain -> growth")
        >>> study.adjustment_sets("soil", "growth")
        [{'rain'}]
        """
        answer = self._read("/adjustment-sets", exposure=exposure, outcome=outcome, effect=effect)
        return list(map(set, answer["sets"]))

    def instruments(self, exposure: str | None = None, outcome: str | None = None) -> "DataFrame":
        """The instrumental variables of the total effect, each with what it needs held fixed (`given`).

        The parameters are those of `adjustment_sets`.

        Examples
        --------
        >>> import edgewise
        >>> study = edgewise.Study()
        >>> study.import_graph("lottery -> school -> wage; school <-> wage")
        >>> study.instruments("school", "wage").instrument.tolist()
        ['lottery']
        """
        answer = self._read("/identification", exposure=exposure, outcome=outcome)
        return frame_of(answer["instruments"], "instrument", "given")

    def effect(
        self,
        exposure: str | None = None,
        outcome: str | None = None,
        effect: EffectKind | None = None,
        adjust: Iterable[str] | None = None,
        level: str | None = None,
        *,
        target: Target | None = None,
        estimator: Estimator | None = None,
        instrument: str | None = None,
        by: str | None = None,
    ) -> "DataFrame":
        """Estimate an effect: a row for each contrast of the exposure, with 95% intervals. `attrs` holds the rest.

        docs/methods.md gives the methods and their sources.

        Parameters
        ----------
        exposure, outcome, effect : as for `adjustment_sets`.
        adjust : your own adjustment set. Default: the optimal one or, in a learned graph, the most probably valid.
        level : of a categorical outcome, the one whose probability changes. Default: its last.
        target : whose effect: "all", "treated" or "overlap". Default: "all", unless the rows do not overlap.
        estimator : "doubly_robust", the default; "regression"; or "front_door".
        instrument : estimate by two-stage least squares, with `adjust` as the covariates.
        by : a modifier, whose subgroups are then in `attrs`. `subgroups` gives them as a table.

        Examples
        --------
        >>> import edgewise
        >>> model = "rain -> soil -> growth; rain -> growth"
        >>> study = edgewise.Study(edgewise.simulate(model))
        >>> study.import_graph(model)
        >>> study.effect("soil", "growth").attrs["adjusted"]
        ['rain']
        """
        route = {"target": target, "estimator": estimator, "instrument": instrument, "by": by}
        answer = self._estimate(
            "/effect", exposure, outcome, effect=effect, adjust=adjust, level=level, **route
        )
        sizes = (
            "adjusted",
            "over_graphs",
            "unadjusted",
            "standardised",
            "odds_ratio",
            "risk_ratio",
            "mean_ratio",
        )
        nested = dict.fromkeys(sizes, _INTERVAL) | {"e_value": ("estimate", "interval")}
        first = ("contrast", "adjusted_estimate", "adjusted_low", "adjusted_high")
        return with_attrs(frame_of(answer["contrasts"], *first, nested=nested), answer, "contrasts")

    def subgroups(
        self, by: str, exposure: str | None = None, outcome: str | None = None, **estimand: Any
    ) -> "DataFrame":
        """The effect in each level of a modifier, or in each quarter of a number. `p_value` tests that they are equal.

        Parameters
        ----------
        by : the modifier.
        exposure, outcome, **estimand : as for `effect`.
        """
        whole = self.effect(exposure, outcome, by=by, **estimand)
        p_values = dict(zip(whole["contrast"], whole["subgroups_p_value"], strict=True))
        rows = [
            {
                "level": group["level"],
                "n_rows": group["n_rows"],
                **each,
                "p_value": p_values.get(each.get("contrast")),
            }
            for group in whole.attrs["subgroups"]
            for each in group["contrasts"] or [{"missing": group["missing"]}]
        ]
        nested = dict.fromkeys(("adjusted", "risk_ratio", "mean_ratio"), _INTERVAL)
        first = (
            "level",
            "n_rows",
            "contrast",
            "adjusted_estimate",
            "adjusted_low",
            "adjusted_high",
            "p_value",
        )
        return with_attrs(
            frame_of(rows, *first, "missing", nested=nested), cast(Json, whole.attrs), "subgroups"
        )

    def mediation(
        self, exposure: str | None = None, outcome: str | None = None, **estimand: Any
    ) -> "DataFrame":
        """The total, the direct and the indirect effect, and the `share` mediated, for each contrast.

        The parameters are those of `effect`.

        Examples
        --------
        >>> import edgewise
        >>> model = "rain -> soil -> growth; rain -> growth"
        >>> study = edgewise.Study(edgewise.simulate(model))
        >>> study.import_graph(model)
        >>> study.mediation("rain", "growth").attrs["mediators"]
        ['soil']
        """
        answer = self._estimate("/mediation", exposure, outcome, **estimand)
        nested = dict.fromkeys(("total", "direct", "indirect", "share"), _INTERVAL)
        return with_attrs(frame_of(answer["contrasts"], "contrast", nested=nested), answer, "contrasts")

    def dose_response(
        self, exposure: str | None = None, outcome: str | None = None, **estimand: Any
    ) -> "DataFrame":
        """The mean outcome if every row had one dose of a continuous exposure, for 15 doses, with pointwise intervals.

        The parameters are those of `effect`.
        """
        answer = self._estimate("/dose-response", exposure, outcome, **estimand)
        return with_attrs(frame_of(answer["doses"], "dose", nested={"mean": _INTERVAL}), answer, "doses")

    def _estimate(self, path: str, exposure: str | None, outcome: str | None, /, **estimand: Any) -> Json:
        query = estimand | {"adjust": _named(estimand.get("adjust"))}
        return self._read(path, exposure=exposure, outcome=outcome, **query)

    def doubts(
        self,
        exposure: str | None = None,
        outcome: str | None = None,
        effect: EffectKind | None = None,
        adjust: Iterable[str] | None = None,
    ) -> "DataFrame":
        """Check the adjustment set again with each open direction reversed, each unexplained association as a hidden
        cause, and each pruned edge restored. `breaks` says why it would no longer be valid, where it would not.

        The parameters are those of `effect`.
        """
        answer = self._estimate("/adjustment-doubts", exposure, outcome, effect=effect, adjust=adjust)
        doubts = frame_of(answer["doubts"], "kind", "source", "target", "also_reversed", "breaks")
        return with_attrs(doubts, answer, "doubts")

    def effect_spread(
        self,
        exposure: str | None = None,
        outcome: str | None = None,
        effect: EffectKind | None = None,
        adjust: Iterable[str] | None = None,
        level: str | None = None,
    ) -> "DataFrame":
        """The effect in the graphs that the data and the answers leave plausible: a row for each adjustment set and
        contrast, with the `share` of graphs that call for it. `attrs` holds the shares that give no estimate.

        The parameters are those of `effect`.
        """
        answer = self._estimate(
            "/effect-spread", exposure, outcome, effect=effect, adjust=adjust, level=level
        )
        rows = [
            {"share": each["share"], "adjusted": each["adjusted"], "contrast": contrast, **interval}
            for each in answer["estimates"]
            for contrast, interval in each["contrasts"].items()
        ]
        return with_attrs(frame_of(rows, "share", "adjusted", "contrast", *_INTERVAL), answer, "estimates")

    def coefficients(self) -> "DataFrame":
        """Each edge's regression coefficient, raw and standardised. `missing` says why an edge has none."""
        first = ("source", "target", "raw_estimate", "raw_low", "raw_high", "standardised_estimate")
        intervals = dict.fromkeys(("raw", "standardised"), _INTERVAL)
        return frame_of(self._read("/coefficients")["edges"], *first, "contrast", "missing", nested=intervals)


def _named(adjust: Iterable[str] | None) -> list[str] | None:
    """The empty set goes as `adjust=`."""
    return None if adjust is None else [adjust] if isinstance(adjust, str) else list(adjust) or [""]
