"""Two experts in one session, each in a Chromium context of her own."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.e2e.workspace import Workspace
from tests.sessions import ok, start


@pytest.fixture
def session(server):
    session = start(server.client("ada"), "rain -> soil -> growth; wind")
    session.shared_with(server.client("bea"), username="bea")
    return session


@pytest.fixture
def ada(page, session):
    return Workspace(page, session)


@pytest.fixture
def bea(open_page, session):
    return Workspace(open_page("bea"), session)


@contextmanager
def slow_edit(workspace, source, target):
    """She draws the edge first, but it reaches the server only after the block."""
    held = []
    workspace.page.route("**/edits", lambda route: held.append(route), times=1)
    with workspace.page.expect_request("**/edits"):
        workspace.draw(source, target)
    yield
    with workspace.page.expect_response(lambda response: response.status == 409):
        held[0].continue_()


def test_edits_that_conflict_end_in_one_graph_and_one_history(ada, bea, session, screenshot):
    with slow_edit(bea, "soil", "growth"):
        ada.draw("rain", "soil")
        ada.expect_edges("rain → soil")
    for workspace in (ada, bea):
        workspace.expect_edges("rain → soil", "soil → growth")

    with slow_edit(bea, "growth", "wind"):
        ada.draw("wind", "rain")
        ada.expect_edges("rain → soil", "soil → growth", "wind → rain")
    expect(bea.messages).to_contain_text("just before you, so your change was not made")
    expect(bea.messages).to_contain_text("wind → rain → soil → growth → wind")
    screenshot(bea.page, "conflict")

    bea.page.keyboard.press("Control+z")
    for workspace in (ada, bea):
        workspace.expect_edges("rain → soil", "wind → rain")
        expect(workspace.steps.first).to_contain_text("Undid")
    assert ada.steps.all_inner_texts() == bea.steps.all_inner_texts()
    assert ada.steps.count() == len(session.history)
    assert session.edges == {"rain>soil", "wind>rain"}


def test_a_colleagues_answer_does_not_swap_the_question_that_is_being_read(ada, bea, session):
    pair = bea.asked()
    words = "Does {} affect {},".format(*pair)
    bea.page.get_by_label("Reason").fill("I have seen it")
    session.answer(*pair)
    bea.expect_edges(" → ".join(pair))
    expect(ada.question).not_to_contain_text(words)
    assert bea.asked() == pair
    expect(bea.page.get_by_label("Reason")).to_have_value("I have seen it")

    bea.button("Not sure").click()
    expect(bea.question).not_to_contain_text(words)


def test_a_window_out_of_sight_gives_its_connection_back_and_catches_up(ada, bea, session):
    def hide(hidden):
        bea.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", {value, configurable: true});
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    face = ada.header.get_by_role("img", name="bea")
    expect(face).to_be_visible()
    hide(True)
    expect(face).to_have_count(0)
    ok(session.edit("add", "rain", "soil"))
    ada.expect_edges("rain → soil")
    bea.expect_edges()

    hide(False)
    bea.expect_edges("rain → soil")
    expect(bea.steps.first).to_contain_text("Added rain → soil")
    expect(face).to_be_visible()


def test_presence_selections_and_positions_are_shared(ada, bea):
    expect(ada.header.get_by_role("img", name="bea")).to_be_visible()
    bea.node("soil").click()
    expect(ada.page.locator("[data-watched=soil]")).to_contain_text("bea")

    x, y = bea.centre("wind")
    before = bea.node("wind").get_attribute("transform")
    bea.drag((x, y), (x + 90, y - 40))
    expect(bea.node("wind")).not_to_have_attribute("transform", before)
    expect(ada.node("wind")).to_have_attribute("transform", bea.node("wind").get_attribute("transform"))

    bea.page.goto("/")
    expect(ada.header.get_by_role("img", name="bea")).to_have_count(0)


def test_a_dropped_connection_catches_up_and_withdrawn_access_closes_the_session(bea, session):
    bea.page.context.set_offline(True)
    expect(bea.header).to_contain_text("Reconnecting")
    ok(session.edit("add", "rain", "soil"))
    bea.page.context.set_offline(False)
    bea.expect_edges("rain → soil")
    expect(bea.steps.first).to_contain_text("Added rain → soil")
    expect(bea.header).not_to_contain_text("Reconnecting")

    ok(session.send("PUT", "/members/bea", role="viewer"))
    expect(bea.header).to_contain_text("View only")
    ok(session.client.delete(f"{session.url}/members/bea"))
    expect(bea.page.get_by_text("This session is not open to you")).to_be_visible()


def test_the_final_check_is_not_spent_on_a_graph_that_changed_behind_its_dialog(page, server):
    session = start(server.client("ada"), "rain -> soil -> growth", locked_share=0.2)
    colleague = session.shared_with(server.client("bea"), username="bea")
    ada = Workspace(page, session)
    ada.open_tab("Fit")
    ada.button("Run the final check").click()
    ok(colleague.edit("add", "rain", "soil"))
    expect(page.get_by_role("dialog")).to_contain_text("The session has changed meanwhile")
    expect(ada.button("Check the graph")).to_be_disabled()
    ada.button("Not yet").click()

    held = []
    ada.button("Run the final check").click()
    page.route(
        "**/final-checks",
        lambda route: held.append(route) if route.request.method == "POST" else route.continue_(),
    )
    with page.expect_request(lambda request: request.method == "POST"):
        ada.button("Check the graph").click()
    ok(colleague.edit("add", "soil", "growth"))
    ada.expect_edges("rain → soil", "soil → growth")
    with page.expect_response(lambda response: response.status == 409):
        held[0].continue_()
    assert session.get("/final-checks")["checks"] == []
