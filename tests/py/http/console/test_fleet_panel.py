"""The timeline of spacecraft and stations."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from support.console import boxes, let_it_refresh, on_a_phone_only, overlap, press, spacecraft


@pytest.fixture(scope="module")
def scene(scene):
    scene.run("select test.console_troubles()")
    scene.run("select test.rebuild('7h', '13h', '19h')")
    return scene


def row(page, name):
    return page.get_by_role("group", name=name, exact=True)


def test_the_axis_keeps_its_date_at_midnight_and_no_label_overprints(page):
    for choice, dates in (("24 hours", 2), ("6 hours", 2), ("3 days", 3), ("7 days", 6)):
        with page.expect_response("**/console/fleet*"):
            page.get_by_label("Length of time shown").select_option(label=choice)
            let_it_refresh(page)
        axis = page.locator(".spacecraft .axis")
        expect(axis.locator(".day").nth(dates - 1)).to_be_visible()
        expect(axis.locator(".day").filter(has_text=re.compile("^(2026-03-01|1 Mar)$"))).to_be_visible()
        labels = boxes(axis.locator(".track > text, .flag rect"))
        assert [pair for pair in combinations(labels, 2) if overlap(*pair)] == []


def test_superseded_plans_hide_no_rejected_one_and_its_history_has_the_note(page):
    page.get_by_label("Superseded").check()
    expect(row(page, "SAT-05").locator(".SUPERSEDED").nth(1)).to_be_visible()
    bars = boxes(row(page, "SAT-05").locator("[data-plan] > rect"))
    inset = [bar | {"right": bar["right"] - 2} for bar in bars]
    assert [pair for pair in combinations(inset, 2) if overlap(*pair)] == []
    press(row(page, "SAT-05").locator(".REJECTED"))
    expect(page.get_by_role("table", name="History")).to_contain_text("safe mode after a wheel fault")


def test_each_count_is_a_filter(page, scene):
    hostile = scene.value("select test.hostile()")
    chips = page.get_by_role("group", name="Spacecraft to show")
    for label, names in (("Blocked 1", [hostile]), ("Held 1", ["SAT-02"]), ("Open attempt 1", [hostile])):
        press(chips.get_by_role("button", name=label))
        expect(spacecraft(page)).to_have_text(names)
    expect(page.locator(".spacecraft .label em").first).to_have_text("Blocked")

    with_a_gap = scene.value("select count(distinct spacecraft_id) from tgu.gaps")
    expect(chips.get_by_role("button", name="With a gap")).to_have_text(f"With a gap {with_a_gap}")
    press(chips.get_by_role("button", name="Upload at risk 24"))
    page.get_by_label("Search spacecraft").fill("SAT-05")
    expect(page.locator(".spacecraft .empty")).to_have_text(
        "No spacecraft that matches “SAT-05” is in “Upload at risk”."
    )


def test_a_plan_that_an_outage_hits_is_marked_and_says_why(page):
    plan = row(page, "SAT-04").locator(".ACCEPTED")
    expect(plan).to_have_accessible_name(re.compile("Hit by an outage"))
    expect(plan.locator("rect")).to_have_css("stroke", "rgb(255, 123, 114)")
    press(plan)
    expect(page.get_by_role("dialog")).to_contain_text("but the station is out")


def test_a_station_shows_its_load_contacts_and_outages(page, scene):
    expect(page.locator(".stations .label strong")).to_have_text(["A", "B"])
    load = scene.rows("select * from tgu.station_load where kpp_id = 'A'")[0]
    expect(row(page, "A").locator("small")).to_have_text(f"{load.percent_busy}% busy · peak {load.peak} of 30")
    press(row(page, "A").locator(".outage").first)
    expect(page.locator("tr:has([aria-current=true])")).to_contain_text("00:55 to 02:00 UTCOutage: ice on the dish")
    press(page.get_by_role("dialog").get_by_role("button", name="Contact with SAT-04").first)
    expect(page.locator("#plan")).to_contain_text("A, 2026-03-01 01:00 to 01:10")
    page.go_back()
    expect(page.get_by_role("dialog")).to_contain_text("It has 30 antennas")


@pytest.mark.parametrize(("mark", "text"), [(".pass", "Pass over A"), (".gap", "Gap (")])
def test_passes_and_gaps_open_by_pointer_and_by_key(page, mark, text):
    target = row(page, "SAT-05").locator(mark).first
    for act in (press, lambda target: target.press("Enter")):
        act(target)
        expect(page.locator("tr:has([aria-current=true])")).to_contain_text(text)
        page.keyboard.press("Escape")
        expect(page).not_to_have_url(re.compile("row="))
        expect(target).to_be_focused()


def test_a_link_gives_the_same_spacecraft_on_any_screen(blank_page, pod):
    blank_page.goto(f"{pod.url}/?search=SAT&offset=10")
    expect(spacecraft(blank_page)).to_have_text([f"SAT-{number}" for number in range(12, 22)])


@on_a_phone_only
def test_targets_are_big_enough_for_a_thumb(page):
    targets = boxes(page.locator("button:visible, select, [type=search], nav a, label, .spacecraft .ACCEPTED > rect"))
    assert len(targets) > 40
    assert [box for box in targets if min(box["width"], box["height"]) < 44] == []
