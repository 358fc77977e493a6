"""An effect on the page: narrowed by answers, taken apart, and the same after a reload."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from scipy.special import expit

from tests.e2e.workspace import Workspace
from tests.sessions import ok, start, table


def test_the_chosen_effect_stands_under_the_question_that_aims_at_it(page, server, screenshot):
    session = start(server.client("ada"), table("rain -> soil -> growth; rain -> growth", rows=500), "guided")
    ok(session.change("PUT", "/query", exposure="soil", outcome="growth"))
    session.answer("rain", "soil")
    Workspace(page, session)
    effect = page.get_by_role("group", name="Estimated effect")
    expect(page.get_by_text("the effect of soil on growth is about")).to_be_visible()
    expect(effect).to_contain_text(session.get("/effect")["contrasts"][0]["sentence"])
    expect(page.get_by_text("So far, soil on growth:")).to_be_in_viewport()
    screenshot(page, "aimed-question")
    ok(session.change("PUT", "/knowledge", tiers=[["rain"], ["soil"], ["growth"]]))
    expect(effect).to_contain_text(session.get("/effect")["contrasts"][0]["sentence"])


def test_two_variables_keep_their_order_and_the_last_screen_says_which_level_is_compared(page, server):
    rng = np.random.default_rng(4)
    housed = rng.random(400) < 0.5
    rows = pd.DataFrame({"home": np.where(housed, "own", "none"), "health": rng.normal(housed)})
    workspace = Workspace(page, session := start(server.client("ada"), rows, "guided"))
    page.evaluate("history.replaceState({wayIn: {step: 0}}, '')")
    page.get_by_label("The effect of (exposure)").select_option("home")
    page.get_by_label("On (outcome)").select_option("health")
    workspace.button("Find this effect").click()
    page.get_by_label("How sure").select_option("likely")
    workspace.button("Use this order").click()
    workspace.button("2. Order in time").click()
    expect(page.get_by_text("First home; then health.")).to_be_visible()
    expect(page.get_by_label("How sure")).to_have_value("likely")

    session.answer("home", "health")
    workspace.button("Skip all").click()
    expect(workspace.question).to_contain_text("No question is left")
    expect(workspace.question).to_contain_text("So far, home (own against none) on health:")


def test_every_level_of_an_exposure_is_in_the_result_and_fits_the_reports_page(page, server):
    rng = np.random.default_rng(3)
    diet = rng.choice(["as before", "little fat", "little salt"], 600)
    cured = rng.random(600) < 0.3 + 0.3 * (diet == "little salt")
    rows = pd.DataFrame({"diet": diet, "cured": cured, "weight": cured + rng.standard_normal(600)})
    session = start(server.client("ada"), rows, "guided")
    ok(session.change("PUT", "/query", exposure="diet", outcome="cured"))
    session.answer("diet", "cured")
    workspace = Workspace(page, session)
    expect(page.get_by_text("So far, diet (little fat against as before) on cured:")).to_be_visible()
    workspace.header.get_by_role("link", name="Result").click()
    expect(page.get_by_text("Risk ratio")).to_be_visible()
    others = page.get_by_role("group", name="Other comparisons")
    expect(others).to_contain_text("little salt against as before: 0.")
    page.goto(page.get_by_role("link", name="Open the report").get_attribute("href"))
    estimates, text = (page.locator(part).first.bounding_box() for part in ("table.estimates", "h1"))
    assert estimates["width"] <= text["width"]


def test_the_estimand_is_chosen_on_the_page_and_survives_a_reload(page, server, screenshot, axe):
    rng = np.random.default_rng(2)
    age, noise = rng.standard_normal((2, 1500))
    sex, drug = rng.choice(["female", "male"], 1500), rng.random(1500) < expit(age**2 - 1)
    pressure = age**2 - drug * (1 + (sex == "male")) + noise
    rows = pd.DataFrame({"age": age, "sex": sex, "drug": np.where(drug, "yes", "no"), "pressure": pressure})
    session = start(server.client("ada"), rows)
    session.draw("age -> drug -> pressure; age -> pressure; sex -> pressure")
    ok(session.change("PUT", "/query", exposure="drug", outcome="pressure"))
    workspace = Workspace(page, session)
    workspace.open_tab("Effects")
    expect(page.get_by_text("Doubly robust and cross-fitted on 1,500 rows")).to_be_visible()
    page.get_by_label("Whose effect").select_option("treated")
    page.get_by_label("By subgroup").select_option("sex")
    expect(page.get_by_role("group", name="Effect by subgroup")).to_contain_text("p < 0.001")
    screenshot(page, "effect-by-subgroup")
    page.get_by_text("Overlap and balance").click()
    page.get_by_role("img", name="The propensities of the two levels").scroll_into_view_if_needed()
    screenshot(page, "overlap")
    assert axe(page) == []

    page.get_by_role("radio", name="Plain regression").click()
    expect(page.get_by_text("Linear regression on 1,500 rows")).to_be_visible()
    page.reload()
    workspace.open_tab("Effects")
    expect(page.get_by_text("Linear regression on 1,500 rows")).to_be_visible()
    expect(page.get_by_role("group", name="Estimated effect")).to_contain_text("among the treated")


def test_a_curve_a_mediator_and_an_instrument_are_one_click_away_and_a_wait_can_be_cancelled(
    page, server, screenshot
):
    truth = "lottery -> school -> skill -> wage; school -> wage"
    session = start(server.client("ada"), table(truth, rows=600))
    session.draw(truth)
    ok(session.change("PUT", "/query", exposure="school", outcome="wage"))
    page.route("**/effect?*", lambda route: None)
    workspace = Workspace(page, session)
    workspace.open_tab("Effects")
    workspace.button("Cancel").click()
    page.unroute("**/effect?*")
    page.get_by_role("button", name="Estimate", exact=True).click()
    page.get_by_text("Dose-response curve").click()
    expect(page.get_by_role("img", name="The dose-response curve")).to_be_visible()
    page.get_by_text("The indirect effect").click()
    page.get_by_text("The share mediated is").scroll_into_view_if_needed()
    screenshot(page, "dose-response")
    workspace.button("Estimate by lottery").click()
    expect(page.get_by_role("group", name="Estimated effect")).to_contain_text("the compliers")
