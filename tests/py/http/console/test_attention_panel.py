"""The list of what needs attention never hides an overdue row by itself."""

import re

import pytest
from playwright.sync_api import expect

from support.console import let_it_refresh, press

OVERDUE = "select core.raise_flag('PASS_GONE', (test.plan_at('1h', '9')).plan_id::text, 'overdue', test.at('0h'))"


@pytest.fixture(scope="module")
def scene(scene):
    """Few enough rows for one page, none of them overdue."""
    scene.run("select test.rebuild('7h', '13h', '19h')")
    scene.run("select ops.report_pod('pod', '{sync,refresh,rebuild,issue,signals,decisions,routes,outbox,forecast}')")
    return scene


@pytest.fixture(autouse=True)
def _undone(scene):
    yield
    scene.run("delete from core.flag")


def raise_flags(scene, number):
    scene.run(
        "select core.raise_flag('CANNOT_BE_MET', test.request_id('Pole')::text, 'No. ' || n)"
        " from generate_series(1, %s) n",
        number,
    )


def refresh_until_all_is(page, scene):
    let_it_refresh(page)
    total = scene.value("select count(*) from ops.attention")
    expect(page.get_by_role("button", name=re.compile("^All"))).to_have_text(f"All {total}")


@pytest.mark.parametrize("choice", ["Cannot be met", "Next page"])
def test_a_filter_or_page_that_has_emptied_does_not_come_back(page, scene, choice):
    raise_flags(scene, 6)
    refresh_until_all_is(page, scene)
    press(page.locator("#attention").get_by_role("button", name=choice))
    expect(page.locator("#attention li").first).to_contain_text("Cannot be met")
    scene.run("delete from core.flag")
    refresh_until_all_is(page, scene)
    assert page.evaluate("document.activeElement.closest('#attention') !== null")

    scene.run(OVERDUE)
    raise_flags(scene, 6)
    refresh_until_all_is(page, scene)
    expect(page.locator("#attention li").first).to_contain_text("1 min overdue")


def test_a_filter_says_that_it_hides_an_overdue_row(page, scene):
    press(page.locator("#attention").get_by_role("button", name="Held"))
    expect(page.locator("#attention li")).to_have_count(1)
    scene.run(OVERDUE)
    let_it_refresh(page)
    press(page.get_by_role("button", name="Overdue, not shown here 1"))
    expect(page.locator("#attention li").first).to_contain_text("1 min overdue")


def test_a_row_leads_to_its_request(page, scene):
    raise_flags(scene, 1)
    let_it_refresh(page)
    press(page.get_by_role("button", name="Show the request"))
    expect(page.locator("#request h2")).to_have_text("Pole")
