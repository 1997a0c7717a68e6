"""The console in headless Chromium, against a real pod. The tests share one scene and leave it as they found it."""

import re
from contextlib import contextmanager

import httpx
import psycopg
import pytest
from playwright.sync_api import expect

from support.console import let_it_refresh, on_a_desk_only, press, spacecraft
from tgu_sandbox.postgres import SUPERUSER


@contextmanager
def refusing_connections(database):
    with psycopg.connect(database.cluster.url("postgres"), autocommit=True) as admin:
        admin.execute(f"alter database {database.name} allow_connections false")
        try:
            database.run(
                "select pg_terminate_backend(pid) from pg_stat_activity"
                " where datname = current_database() and usename <> %s",
                SUPERUSER,
            )
            yield
        finally:
            admin.execute(f"alter database {database.name} allow_connections true")


@pytest.mark.parametrize(
    "path",
    ["/", "/console/static/main.js", "/console/attention", "/console/fleet", "/console/stations", "/console/map"],
)
def test_it_needs_a_token_and_takes_no_writes(pod, path):
    with httpx.Client(base_url=pod.url, trust_env=False) as client:
        assert client.get(path).headers["www-authenticate"].startswith("Basic ")
        assert client.get(path, auth=("operator", "wrong")).status_code == 401
        assert client.get(path, auth=("operator", pod.environment["TGU_API_READ_TOKEN"])).status_code == 200
        writer = {"Authorization": f"Bearer {pod.environment['TGU_API_TOKEN']}"}
        assert client.post(path, headers=writer).status_code == 405


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("static/routes.py", 404),
        ("static/..%2Froutes.py", 404),
        ("plans/00000000-0000-0000-0000-000000000000", 404),
        ("requests/00000000-0000-0000-0000-000000000000", 404),
        ("fleet?hours=169", 422),
        ("fleet?search=%00", 422),
        ("map?bbox=1,2,3", 422),
    ],
)
def test_a_bad_address_gets_a_problem(pod, path, status):
    reply = httpx.get(f"{pod.url}/console/{path}", auth=("", pod.environment["TGU_API_READ_TOKEN"]), trust_env=False)
    assert (reply.status_code, reply.json()["status"]) == (status, status)


def test_a_bookmark_may_carry_the_token(browser, pod):
    with browser.new_page() as page:
        page.goto(pod.url.replace("//", f"//wall:{pod.environment['TGU_API_READ_TOKEN']}@"))
        page.get_by_label("Search spacecraft").fill("SAT-07")
        expect(spacecraft(page)).to_have_text(["SAT-07"])


@on_a_desk_only
def test_the_copied_remedy_is_the_one_in_the_database(page, scene):
    page.get_by_role("button", name=re.compile("^Ambiguous start")).click()
    expect(page.locator("#attention li")).to_have_count(1)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    remedy = scene.value("select remedy from ops.attention where kind = 'AMBIGUOUS_START'")
    assert page.evaluate("navigator.clipboard.readText()") == remedy


def test_the_timeline_is_in_utc_by_the_databases_clock(page):
    expect(page.locator("#clock")).to_have_text("2026-03-01 00:01:00 UTC")
    row = page.get_by_role("group", name="SAT-03")
    now = float(row.locator(".now").get_attribute("x1"))
    assert now == pytest.approx(row.locator(".track").bounding_box()["width"] / 4, abs=0.5)
    expect(row.locator(".bar:not(.pass) title")).to_have_text(
        [
            "Accepted, uploaded by A, 2026-03-01 01:00 to 07:00 UTC",
            re.compile(r"Gap \(.+\), 2026-03-01 07:00 to 13:00 UTC"),
            "Planned, uploaded by A, 2026-03-01 13:00 to 19:00 UTC",
        ]
    )
    expect(row.locator(".pass.out")).to_contain_text("13:00 to 13:10")


@on_a_desk_only
def test_hostile_text_stays_text(page, scene):
    hostile = scene.value("select test.hostile()")
    expect(spacecraft(page).first).to_have_text(hostile)
    expect(page.locator(".stations .outage title")).to_contain_text(hostile)
    expect(page.locator(".requests strong").last).to_have_text(hostile)
    page.get_by_role("button", name=re.compile("^Held")).first.click()
    expect(page.locator("#attention li p")).to_contain_text([hostile])
    page.get_by_label("Search spacecraft").fill(hostile)
    expect(spacecraft(page)).to_have_count(1)
    page.get_by_role("button", name=re.compile("^Start ambiguous")).click()
    expect(page.get_by_role("table", name="Attempts").get_by_role("cell").nth(3)).to_have_text(hostile)
    expect(page.locator("main img, dialog img, body style")).to_have_count(0)


@on_a_desk_only
def test_the_policy_refuses_markup_from_strings(page):
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>bold</b>'")


@on_a_desk_only
def test_search_and_paging_survive_a_reload(page):
    page.get_by_label("Search spacecraft").fill("sat-")
    pager = page.get_by_role("group", name="Pages of spacecraft")
    for shown in ("1.10 of 24", "11.20 of 24"):
        expect(pager).to_contain_text(re.compile(shown))
        pager.get_by_label("Next page").click()
    expect(pager.get_by_label("Next page")).to_be_disabled()
    page.reload()
    expect(spacecraft(page)).to_have_text(["SAT-22", "SAT-23", "SAT-24", "SAT-25"])
    page.get_by_label("Search spacecraft").fill("%")
    expect(page.locator("#fleet .empty")).to_have_text("No spacecraft matches “%”.")


def test_the_keyboard_opens_a_plan_and_a_refresh_keeps_its_place(page, scene):
    page.get_by_role("group", name="SAT-03").locator(".ACCEPTED").focus()
    for key in ("ArrowUp", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text("2026-03-01 13:00 to 19:00")
    expect(page.get_by_role("table", name="History")).to_contain_text("CALCULATED")
    page.keyboard.press("Escape")

    plans = page.get_by_role("group", name="SAT-03").locator("[data-plan]")
    set_status = "update tgu.planned_plan set status = %s where plan_id = (test.plan_at('7h', '3')).plan_id"
    scene.run(set_status, "PLANNED")
    try:
        let_it_refresh(page)
        expect(plans).to_have_count(3)
        expect(plans.last).to_be_focused()
    finally:
        scene.run(set_status, "SUPERSEDED")


@pytest.mark.parametrize(
    ("link", "fault"),
    [
        ("hours=200", "hours: Input should be less than or equal to 168."),
        ("plan=00000000-0000-0000-0000-000000000000", "there is no plan 00000000-0000-0000-0000-000000000000"),
        ("request=7", "request_id: Input should be a valid UUID"),
        ("view=north", "view: must be latitude,longitude,width"),
    ],
)
def test_a_wrong_link_says_what_is_wrong_and_is_not_tried_again(blank_page, pod, link, fault):
    page, refusals = blank_page, []
    page.on("response", lambda response: response.status in (404, 422) and refusals.append(response.url))
    page.goto(f"{pod.url}/?{link}")
    expect(page.locator(".fault")).to_contain_text(f"This link is wrong: {fault}")
    expect(page.locator("#map .summary")).to_have_text("3 in view")
    for _ in range(2):
        with page.expect_response("**/console/attention*"):
            let_it_refresh(page)
    expect(page.locator("#link")).to_have_text("● Live")
    assert len(refusals) == len(set(refusals))

    press(page.get_by_role("button", name=re.compile("Leave that out|Close")))
    expect(page.locator(".fault")).to_have_count(0)
    expect(spacecraft(page)).to_have_count(10)
    expect(page).to_have_url(f"{pod.url}/")


def test_back_closes_a_plan_and_closing_leaves_no_step_behind(page, pod):
    plan = page.get_by_role("group", name="SAT-03").locator(".ACCEPTED")
    for leave in (page.go_back, lambda: page.keyboard.press("Escape"), page.get_by_role("button", name="Close").click):
        press(plan)
        expect(page.get_by_role("dialog")).to_contain_text("SAT-03")
        leave()
        expect(page).to_have_url(f"{pod.url}/")
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect(plan).to_be_focused()
    page.go_forward()
    expect(page.get_by_role("dialog")).to_contain_text("SAT-03")
    page.go_back()
    page.go_back()
    expect(page).to_have_url("about:blank")


def test_a_plans_reason_is_readable_and_nothing_runs_off_the_screen(page):
    width = page.viewport_size["width"]
    assert page.evaluate("document.documentElement.scrollWidth") == width
    press(page.locator(".spacecraft .START_AMBIGUOUS"))
    reason = page.get_by_role("table", name="Attempts").locator("[data-heading=Reason] div").first.bounding_box()
    assert reason["width"] > 150
    assert reason["x"] + reason["width"] <= width


def test_it_says_when_the_database_is_away_and_recovers(page, scene):
    with refusing_connections(scene):
        page.clock.fast_forward("03:00")
        expect(page.get_by_role("alert")).to_contain_text(
            "The database is out of reach. This picture is 3 min old, from 2026-03-01 00:01:00 UTC."
        )
        expect(spacecraft(page)).to_have_count(10)
    expect(page.locator("#link")).to_have_text("● Live")
    expect(page.get_by_role("alert")).to_be_hidden()


@on_a_desk_only
def test_it_says_when_the_pod_is_away_and_recovers(page, pod):
    pod.stop()
    try:
        let_it_refresh(page)
        expect(page.get_by_role("alert")).to_contain_text("The pod is out of reach.")
    finally:
        pod.start()
    expect(page.locator("#link")).to_have_text("● Live")
