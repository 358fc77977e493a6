import re
from itertools import combinations

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.e2e.workspace import Workspace
from tests.graphs import dag
from tests.sessions import start

TRUTH = "rain -> soil -> growth -> yield; sun -> growth; wind -> waves"


def test_two_experts_go_from_blind_answers_through_a_dispute_to_a_proposal(
    open_page, server, axe, screenshot
):
    session = start(server.client("ada"), TRUTH, "guided")
    session.shared_with(server.client("bea"), username="bea")
    ada, bea = Workspace(open_page("ada"), session), Workspace(open_page("bea"), session)
    ada.open_tab("Discuss")
    ada.button("Answer blind").click()
    expect(ada.page.get_by_text("The panel is blind")).to_be_visible()

    ada.open_tab("Question")
    for workspace, belief in ((ada, TRUTH), (bea, TRUTH.replace("wind -> waves", "waves -> wind"))):
        expect(workspace.page.get_by_text("The data support 5 edges")).to_be_visible()
        for _ in range(2):
            assert workspace.answer(dag(belief))
        expect(workspace.page.get_by_text("The data and 2 answers support")).to_be_visible()
    expect(bea.page.get_by_text("Your reliability")).to_be_visible()
    bea.button(re.compile("^Proposal")).click()
    expect(bea.page.get_by_role("dialog")).to_contain_text("rests on your answers alone")
    expect(bea.page.get_by_role("dialog")).to_contain_text("Add waves → wind")
    expect(bea.button(re.compile("^Accept"))).to_have_count(0)
    bea.page.keyboard.press("Escape")
    screenshot(bea.page, "guided")
    ada.expect_edges()

    ada.open_tab("Discuss")
    ada.button("Reveal the answers").click()
    dispute = ada.page.get_by_role("group", name=re.compile("wind and waves|waves and wind"))
    expect(dispute).to_contain_text("bea: waves affects wind")
    expect(ada.steps.filter(has_text="waves affects wind")).to_have_count(1)
    dispute.get_by_label("Decision").select_option(label="wind affects waves")
    ada.button("Record the decision").click()
    bea.expect_edges("wind → waves")

    bea.button(re.compile("^Proposal")).click()
    bea.button("Accept: Add sun → growth").click()
    expect(bea.button("Accept all 3 changes")).to_be_enabled()
    screenshot(bea.page, "proposal")
    assert axe(bea.page) == []
    bea.button("Accept all 3 changes").click()
    ada.expect_edges(*(f"{x} → {y}" for x, y in dag(TRUTH).edges))


def test_a_proposal_from_before_an_answer_cannot_be_accepted(page, server):
    workspace = Workspace(page, start(server.client("ada"), TRUTH, "guided"))
    expect(page.get_by_text("The data support 5 edges")).to_be_visible()
    held = []
    page.route("**/proposal", lambda route: held.append(route))
    with page.expect_request("**/proposal"):
        workspace.answer(dag(TRUTH))
    workspace.button(re.compile("^Proposal")).click()
    expect(workspace.button("Accept all 5 changes")).to_be_disabled()
    for route in held:
        route.continue_()
    page.unroute("**/proposal")
    expect(workspace.button("Accept all 5 changes")).to_be_enabled()


def test_the_first_screen_draws_no_arrow_that_the_data_leave_open_and_the_last_leads_to_the_proposal(
    page, server
):
    workspace = Workspace(page, start(server.client("ada"), "wind -> waves", "guided"))
    expect(workspace.graph).to_contain_text("no arrow: either way")
    expect(workspace.graph.locator(".link")).to_have_count(1)
    expect(workspace.graph.locator(".head")).to_have_count(0)
    workspace.button(re.compile("^Proposal")).click()
    expect(page.get_by_role("dialog")).to_contain_text("The direction of 1 edge is still open")
    expect(page.get_by_role("dialog").locator(".link")).to_have_count(1)
    expect(page.get_by_role("dialog").locator(".head")).to_have_count(0)
    workspace.button("Close").click()

    workspace.button("wind affects waves").click()
    workspace.button("See the proposal").click()
    workspace.button("Accept the change").click()
    workspace.expect_edges("wind → waves")


def test_the_edges_whose_direction_is_settled_can_be_accepted_alone(page, server):
    workspace = Workspace(page, start(server.client("ada"), "a -> c; b -> c; wind -> waves", "guided"))
    workspace.button(re.compile("^Proposal")).click()
    workspace.button("Accept 2 settled changes").click()
    workspace.expect_edges("a → c", "b → c")


def test_a_doubted_answer_is_shown_with_its_evidence(page, server, axe):
    session = start(server.client("ada"), TRUTH, "guided")
    session.answer("growth", "sun")
    workspace = Workspace(page, session)
    expect(page.get_by_text("The proposal has sun → growth")).to_be_visible()
    workspace.button("Look again").click()
    workspace.button("sun affects growth").click()
    expect(page.get_by_text("You answered: growth affects sun")).to_have_count(0)

    workspace.button(re.compile("^Proposal")).click()
    page.get_by_role("radio", name="Matrix").click()
    expect(workspace.button(re.compile("sun → growth: >?99%"))).to_be_visible()
    assert axe(page) == []


def test_she_answers_in_bulk_sees_what_that_did_and_is_told_to_stop(page, server, axe, screenshot):
    names = ["age", "income", "diet", "weight", "pulse"]
    truth = "; ".join(f"{x} -> {y}" for x, y in combinations(names, 2))
    # All pairs alike, so that the data favour no direction.
    noise = np.random.default_rng(1).normal(size=(2000, len(names) + 1))
    table = pd.DataFrame(noise[:, 1:] + noise[:, :1], columns=names)
    workspace = Workspace(page, start(server.client("ada"), table, "guided"))
    expect(workspace.header).to_contain_text(re.compile(r"Fit of \d+ proposed edges 0\.\d*[1-9]"))
    for name, step in (("age", "1"), ("pulse", "2")):
        workspace.question.get_by_role("group", name=name).get_by_role("button", name=step).click()
    screenshot(page, "order")
    assert axe(page) == []
    workspace.button("Use this order").click()
    expect(workspace.question).to_contain_text("You said: in time, first age; then pulse. It ")

    heading = workspace.question.get_by_role("heading")
    expect(heading).to_contain_text("Which of these affect")
    for cause in names[: names.index(heading.locator("b").inner_text())]:
        if (box := workspace.question.get_by_role("checkbox", name=cause)).count():
            box.check()
    screenshot(page, "ticks")
    assert axe(page) == []
    workspace.button(re.compile("These do|None does")).click()
    expect(workspace.question).to_contain_text("after 2 screens")
    expect(workspace.question).to_be_focused()
    while not workspace.question.get_by_text(re.compile("You can stop here|No question is left")).count():
        workspace.answer(dag(truth))


def test_an_edit_is_held_where_the_data_disagree_until_she_lets_go(page, server, screenshot):
    session = start(server.client("ada"), TRUTH, "guided")
    session.draw("wind -> yield")
    workspace = Workspace(page, session)
    expect(workspace.graph).to_contain_text("data disagree")
    expect(page.get_by_text("favour no direct edge")).to_be_visible()
    screenshot(page, "held")
    workspace.button("Let go").click()
    expect(workspace.graph).not_to_contain_text("data disagree")

    workspace.button("Some share a hidden cause").click()
    page.get_by_label("What is it called?").fill("weather")
    for name in ("wind", "waves"):
        page.get_by_role("dialog").get_by_role("checkbox", name=name).check()
    workspace.button("Add the hidden cause").click()
    workspace.expect_edges("wind → yield", "weather → wind", "weather → waves")
    expect(page.get_by_text("The data support 4 edges")).to_be_visible()
