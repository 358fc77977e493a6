"""A session's figures, laid out. This loads matplotlib, so import it only where it is needed."""

from itertools import islice
from typing import Literal

import numpy as np

from edgewise.causal.graph import Edge
from edgewise.formats.figures.graph_figure import graph_figure
from edgewise.formats.figures.lettering import decimal, significant
from edgewise.formats.figures.matrix_figure import matrix_figure
from edgewise.formats.figures.scene import PALETTES, Scene
from edgewise.formats.figures.trajectory_figure import Scores, trajectory_figure
from edgewise.problems import Invalid
from edgewise.services.editing.trajectory import read_trajectory
from edgewise.services.estimation.coefficients import coefficients_in
from edgewise.services.exchange.drawings import FigureOptions, drawing_of
from edgewise.services.session.members import Member
from edgewise.services.session.workspace import Workspace

MOST_STEPS = 500
MOST_UNEXPLAINED = 30


def figure_of(workspace: Workspace, member: Member, options: FigureOptions) -> Scene:
    graph, palette = workspace.graph, PALETTES[options.colours]
    if not graph.nodes:
        raise Invalid("empty_graph", "There is nothing to draw yet. Add a variable or import a graph.")
    if options.figure == "matrix":
        return matrix_figure(graph, workspace.critic.associations(graph), workspace.thresholds, palette)
    if options.figure == "trajectory":
        return trajectory_figure(_scores(workspace, member), palette)
    unexplained = workspace.critic.unexplained(graph, workspace.thresholds) if options.unexplained else ()
    labels = {} if options.labels == "none" else _labels(workspace, options.labels)
    return graph_figure(drawing_of(workspace), palette, labels, list(islice(unexplained, MOST_UNEXPLAINED)))


def _labels(workspace: Workspace, kind: Literal["standardised", "raw"]) -> dict[Edge, str]:
    write = decimal if kind == "standardised" else significant
    intervals = {(edge.source, edge.target): getattr(edge, kind) for edge in coefficients_in(workspace)}
    return {
        edge: write(each.estimate) for edge, each in intervals.items() if each and each.estimate is not None
    }


def _scores(workspace: Workspace, member: Member) -> Scores:
    n_blocks = len(workspace.analysis.preparation.blocks)
    scores = [point.score for point in read_trajectory(workspace.lab, member, MOST_STEPS, False).points]
    rows = [
        (score.train, score.validation, *(block.validation for block in score.blocks)) for score in scores
    ]
    series = np.array(rows, dtype=float).reshape(len(scores), 2 + n_blocks).T
    return Scores(series[0], series[1], series[2:])
