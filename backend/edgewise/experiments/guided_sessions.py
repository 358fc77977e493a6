"""Simulated experts at work in real sessions: every step goes through the services that the API calls."""

import atexit
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, cycle, islice
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
import pandas as pd

from edgewise.causal.graph import Graph, Pair, pair
from edgewise.causal.sample import Sample
from edgewise.experiments.experts import Expert, Relation
from edgewise.services.data.uploads import add_dataset
from edgewise.services.lab import Lab
from edgewise.services.loop.answering import AnswerRequest, give_answer
from edgewise.services.loop.asking import next_question
from edgewise.services.loop.proposal import Proposal, read_proposal
from edgewise.services.people.accounts import Account, create_account
from edgewise.services.session.members import Member
from edgewise.services.session.sessions import NewSession, create_session
from edgewise.services.session.state import LoopSettings, Strategy
from edgewise.services.session.workspace import open_workspace
from edgewise.services.together.membership import RoleChoice, set_role
from edgewise.settings import Settings
from edgewise.store.migrations import migrate
from edgewise.tables.spec import DataSpec

PANEL_SIZE = 3

Answerer = Callable[[str, str], Relation]
_MIRRORED: dict[Relation, Relation] = {
    "x_causes_y": "y_causes_x",
    "y_causes_x": "x_causes_y",
    "neither": "neither",
}


@cache
def _scratch_lab() -> tuple[Lab, list[Account]]:
    folder = TemporaryDirectory(prefix="edgewise-")
    lab = Lab.of(Settings(database_url=f"sqlite:///{folder.name}/lab.db"))
    atexit.register(folder.cleanup)
    atexit.register(lab.db.close)
    migrate(lab.db)
    return lab, [create_account(lab, f"expert{number}") for number in range(PANEL_SIZE)]


def _fixed(nodes: Sequence[str], answer: Answerer) -> Answerer:
    """One answer for each pair, so that every strategy that asks about it hears the same."""
    answers = {(x, y): answer(x, y) for x, y in combinations(nodes, 2)}
    return lambda x, y: answers.get((x, y)) or _MIRRORED[answers[y, x]]


def expert(truth: Graph, accuracy: float, rng: np.random.Generator) -> Answerer:
    return _fixed(truth.nodes, Expert(truth, accuracy, rng))


def majority(nodes: Sequence[str], experts: Sequence[Answerer], rng: np.random.Generator) -> Answerer:
    """Ties are broken at random."""

    def vote(x: str, y: str) -> Relation:
        votes: list[Relation] = [experts[number](x, y) for number in rng.permutation(len(experts))]
        return max(votes, key=votes.count)

    return _fixed(nodes, vote)


@dataclass(frozen=True)
class Study:
    """An uploaded table, on which any number of sessions are held."""

    dataset_id: str
    spec: DataSpec

    @classmethod
    def of_file(cls, content: bytes, name: str, spec: DataSpec) -> Self:
        lab, accounts = _scratch_lab()
        return cls(add_dataset(lab, accounts[0], name, io.BytesIO(content)).id, spec)

    @classmethod
    def of_sample(cls, sample: Sample) -> Self:
        text = pd.DataFrame(sample.values, columns=list(sample.names)).to_csv(
            index=False, float_format="%.6g"
        )
        return cls.of_file(text.encode(), "simulated.csv", DataSpec())

    def session(self, strategy: Strategy, experts: Sequence[Answerer] = ()) -> "Session":
        lab, accounts = _scratch_lab()
        loop = LoopSettings(strategy=strategy)
        request = NewSession(name="Experiment", dataset_id=self.dataset_id, data=self.spec, loop=loop)
        members = [Member(create_session(lab, accounts[0], request).id, accounts[0], "owner")]
        for account in accounts[1 : len(experts)]:
            set_role(lab, members[0], account.username, RoleChoice(role="editor"))
            members.append(Member(members[0].session_id, account, "editor"))
        return Session(lab, members, experts)


@dataclass(frozen=True)
class Session:
    lab: Lab
    members: list[Member]
    experts: Sequence[Answerer]
    answered: list[tuple[int, Pair]] = field(default_factory=list)

    @property
    def graph(self) -> Graph:
        return open_workspace(self.lab, self.members[0].session_id).graph

    def proposal(self) -> Proposal:
        return read_proposal(self.lab, self.members[0])

    def answer(self, number: int, x: str, y: str) -> None:
        give_answer(
            self.lab, self.members[number], AnswerRequest(x=x, y=y, answer=self.experts[number](x, y))
        )
        self.answered.append((number, pair(x, y)))

    def answer_questions(self, limit: int | None = None) -> int:
        """The experts take turns, each with her own next question, until none is left. Counts the answers."""
        given, waiting = 0, list(range(len(self.experts)))
        while waiting and given != limit:
            number = waiting.pop(0)
            if question := next_question(self.lab, self.members[number]).question:
                self.answer(number, question.x, question.y)
                waiting.append(number)
                given += 1
        return given

    def answer_at_random(self, count: int, rng: np.random.Generator) -> None:
        """So many (expert, pair) questions: new ones, and then, as ranked does, the same again."""
        asks = [
            (number, *ends)
            for number in range(len(self.experts))
            for ends in combinations(self.graph.nodes, 2)
        ]
        shuffled = [asks[position] for position in rng.permutation(len(asks))]
        shuffled.sort(key=lambda ask: (ask[0], pair(*ask[1:])) in self.answered)
        for ask in islice(cycle(shuffled), count):
            self.answer(*ask)
