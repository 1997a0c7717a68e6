"""The map of requests, and the account of the selected one."""

import re

import pytest
from playwright.sync_api import expect

from support.console import boxes, drawn_at, green_share, on_a_phone_only, point_at, press

ALL = "9 in view"


@pytest.fixture(scope="module")
def scene(scene):
    scene.run("select test.console_orders()")
    return scene


def entry(page, name):
    return page.locator(".requests").get_by_role("button", name=re.compile(name))


def width_in_view(page):
    return float(re.search(r"view=.*?%2C.*?%2C([\d.]+)", page.url)[1])


def test_the_map_is_right_across_the_antimeridian_and_at_the_pole(page):
    for place in ((25, 20), (19, 47), (100, 60), (0, -85)):
        assert drawn_at(page, *place) == ["land"]
    assert drawn_at(page, -150, -15) == drawn_at(page, -20, -15) == drawn_at(page, -30, 62) == []
    assert drawn_at(page, -175, -15) == drawn_at(page, -120, 88) == drawn_at(page, 60, 88) == ["remaining"]

    press(entry(page, "^Dateline 50%"))
    expect(page.locator("#map .summary")).to_have_text("1 in view")
    assert (drawn_at(page, 175, -12), drawn_at(page, 185, -12)) == (["covered"], ["remaining"])
    expect(page.locator(".graticule")).to_contain_text(re.compile("°E180°17"))
    on_outline = "(path, [x, y]) => path.isPointInStroke(new DOMPoint(x, y))"
    outline = page.locator(".selected .outline").first
    assert [outline.evaluate(on_outline, [east, 15]) for east in (170, 180, -180, -170)] == [True, False, False, True]


def test_an_order_at_nothing_is_not_green_over_a_completed_one(page):
    assert green_share(page, -57, -7) == 0
    press(entry(page, "first round"))
    expect(page.locator("#map .summary")).to_have_text("2 in view")
    assert green_share(page, -57, -7) == 1
    expect(page.locator(".shapes .others").first).to_have_css("opacity", "0.35")
    page.mouse.click(*point_at(page, -57, -7))
    expect(page.locator("#request h2")).to_contain_text("first round")
    press(entry(page, "second round"))
    expect(page.locator("#request h2")).to_contain_text("second round")
    assert green_share(page, -57, -7) == 0


def test_long_names_are_whole_and_a_small_field_is_not_nothing(page):
    expect(entry(page, "^Field 0%")).to_contain_text("0.2 km² left")
    name = entry(page, "second round").locator("strong")
    assert name.evaluate("(name) => name.scrollWidth <= name.clientWidth")


def test_a_request_says_why_it_has_come_no_further(page):
    press(entry(page, "^Steppe"))
    facts = page.locator("#request dl")
    for text in (
        "sun elevation at least 10°cloud at most 20%",
        "1 awaiting values, 1 credited, 1 nothing new, 2 refused",
        "Refused forsun elevation (2)",
        "Awaits values25% more",
        "03:00 UTC, SAT-04",
        "Its plan is already issued",
        "08:00 UTC, SAT-04",
        "It can still be tasked, until 2026-03-01",
    ):
        expect(facts).to_contain_text(text)
    expect(page.get_by_role("table", name="Routes").locator("[data-heading=Outcome]")).to_have_text(
        [
            "Awaits a value for cloud",
            "Refused for sun elevation -3° (limit: at least 10°)",
            "Refused for sun elevation -12° (limit: at least 10°)",
            "Added nothing to what was already covered",
            "Earned 25%",
        ]
    )
    expect(page.get_by_role("table", name="History")).to_contain_text("Request: Active")


def test_a_deadline_that_has_passed_is_not_offered(page):
    def two_days_later(route):
        route.fulfill(json=route.fetch().json() | {"now": "2026-03-03T00:00:00Z"})

    page.route("**/console/requests/*", two_days_later)
    press(entry(page, "^Steppe"))
    expect(page.locator("#request dl")).to_contain_text("Its plan was due at 2026-03-01")
    expect(page.locator("#request dl")).not_to_contain_text("can still be tasked")
    page.unroute_all(behavior="ignoreErrors")


def test_the_priority_legend_is_words_that_hold_in_any_view(page):
    legend = page.locator("#map .legend .grid")
    expect(legend).to_contain_text("The importance of the open requests")
    expect(legend).to_contain_text("the highest importance, 9.")
    press(entry(page, "^Field 0%"))
    expect(page.locator("#map .summary")).to_have_text("1 in view")
    expect(legend).to_contain_text("the highest importance, 9.")


def test_an_exact_name_comes_first_and_no_match_differs_from_not_in_view(page):
    search = page.get_by_label("Search requests")
    search.fill("field")
    expect(page.locator(".requests strong")).to_have_text(["Field", "Field margins"])
    press(entry(page, "^Field 0%"))
    expect(page.locator(".requests .empty")).to_contain_text("1 match is outside this view.")
    page.locator("#request").get_by_role("button", name="Close").click()
    search.fill("meadow")
    expect(page.locator(".requests")).to_have_text("No request matches “meadow”.")


def test_polar_caps_and_scattered_sites_have_markers(page, scene):
    [chart] = boxes(page.locator(".chart"))
    for name, number in (("Pole", 1), ("Ports", 2)):
        rings = boxes(page.locator(f".marker[data-request='{scene.value('select test.request_id(%s)', name)}'] .ring"))
        assert [chart["top"] <= ring["top"] for ring in rings] == [True] * number


def test_the_address_holds_the_request_the_search_and_the_view(page):
    page.get_by_label("Search requests").fill("ministry")
    expect(page.locator(".requests strong")).to_have_text(["Steppe"])
    press(entry(page, "^Steppe"))
    expect(page).to_have_url(re.compile("find=ministry&view=.*&request="))
    before = width_in_view(page)
    page.set_viewport_size({"width": 800, "height": 700})
    page.reload()
    expect(page.locator("#request h2")).to_have_text("Steppe")
    expect(page.get_by_label("Search requests")).to_have_value("ministry")
    expect(entry(page, "^Steppe")).to_have_attribute("aria-pressed", "true")
    assert width_in_view(page) == before
    assert drawn_at(page, 62, 50)[0] == "covered"


def test_arrows_walk_the_list_and_escape_clears_the_selection(page):
    entry(page, "^Dateline").focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#request h2")).to_have_text("Field margins")
    expect(page.locator("#map .summary")).not_to_have_text(ALL)
    page.keyboard.press("Escape")
    expect(page.locator("#request")).to_be_hidden()
    expect(entry(page, "^Field margins")).to_be_focused()


def test_a_double_click_zooms_inside_a_request(page):
    page.mouse.dblclick(*point_at(page, 70, 50))
    expect(page.locator("#request h2")).to_have_text("Steppe")
    expect(page).to_have_url(re.compile("view=.*%2C180&"))


def test_the_map_pans_and_zooms_by_keyboard_and_by_dragging(page):
    chart = page.locator(".chart")
    chart.press("+")
    expect(page).to_have_url(re.compile("view=.*%2C0%2C180$"))
    expect(entry(page, "^Dateline")).to_have_count(0)
    start, end = point_at(page, 85, 0), point_at(page, -85, 0)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.clock.fast_forward(500)  # so that it does not coast on
    page.mouse.up()
    expect(entry(page, "^Dateline")).to_have_count(1)
    expect(page.locator("#request")).to_be_hidden()
    chart.press("0")
    expect(page.locator("#map .summary")).to_have_text(ALL)


@on_a_phone_only
def test_two_fingers_zoom(page):
    x, y = point_at(page, 0, 0)
    touch = page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 30), ("touchMove", 60), ("touchMove", 120)):
        fingers = [{"x": x - apart, "y": y, "id": 0}, {"x": x + apart, "y": y, "id": 1}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page).to_have_url(re.compile("view="))
    assert width_in_view(page) == pytest.approx(90, abs=1)
