"""The algorithms by name, and what can be set on each."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from edgewise.problems import Invalid

Alpha = Annotated[float, Field(gt=0, lt=1, description="The level of the independence tests.")]
Depth = Annotated[int, Field(ge=0, le=300, description="The most variables to hold fixed in one test.")]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    title: ClassVar[str]
    name: str
    members: int = Field(default=16, ge=1, le=100, description="The most DAGs to list.")

    @property
    def label(self) -> str:
        return self.title


class Pc(Options):
    title = "PC"
    name: Literal["pc"] = "pc"
    alpha: Alpha = 0.05
    depth: Depth | None = None

    @property
    def label(self) -> str:
        return f"PC at {self.alpha:g}"


class Ges(Options):
    title = "GES"
    name: Literal["ges"] = "ges"


class Boss(Options):
    title = "BOSS"
    name: Literal["boss"] = "boss"
    seed: Seed = 0


class IcaLingam(Options):
    title = "ICA-LiNGAM"
    name: Literal["ica_lingam"] = "ica_lingam"
    seed: Seed = 0
    iterations: int | None = Field(
        default=None,
        ge=1,
        le=10_000,
        description="The most iterations of FastICA: by default ten a variable, from 200 to 1,000.",
    )


class DirectLingam(Options):
    title = "DirectLiNGAM"
    name: Literal["direct_lingam"] = "direct_lingam"


class Tabu(Options):
    title = "Tabu search"
    name: Literal["tabu"] = "tabu"
    seed: Seed = 0
    patience: int = Field(
        default=10, ge=0, le=1000, description="Rounds without a gain before it stops. 0 is hill climbing."
    )


class Posterior(Options):
    title = "Posterior"
    name: Literal["posterior"] = "posterior"
    members: int = Field(default=5, ge=1, le=20, description="The most graphs, each of another class.")


Algorithm = Annotated[
    Pc | Ges | Boss | IcaLingam | DirectLingam | Tabu | Posterior, Field(discriminator="name")
]

DEFAULT_ALGORITHMS: tuple[Algorithm, ...] = (Tabu(), Pc(alpha=0.1), Pc(alpha=0.01), Ges(), IcaLingam())
"""Our own search, which answers at once, and the four of Melkas et al."""

_ALGORITHM: TypeAdapter[Algorithm] = TypeAdapter(Algorithm)


def options_for(name: str, options: Mapping[str, Any]) -> Algorithm:
    try:
        return _ALGORITHM.validate_python({**options, "name": name})
    except ValidationError as error:
        fault = error.errors()[0]
        where = " ".join(map(str, fault["loc"])) or name
        raise Invalid("bad_algorithm", f"{where}: {fault['msg']}.") from error
