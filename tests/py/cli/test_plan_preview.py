"""`tgu plan --spacecraft`."""

import json

import pytest


@pytest.fixture(autouse=True)
def planned(db):
    db.run("select test.planned_fleet()")


def test_the_stored_settings_keep_the_stored_chain(tgu):
    assert "3 kept, 0 removed, 0 added" in tgu("plan", "--spacecraft=1", user="tgu_reader").stdout


def test_another_target_shows_as_a_difference_and_changes_nothing(db, tgu):
    everything = "select p::text from tgu.planned_plan p union all select j::text from core.job j order by 1"
    before = db.rows(everything)
    document = json.loads(tgu("plan", "--spacecraft=1", "--target-minutes=1080", "--json", "--explain").stdout)
    assert [(plan["startTime"][11:13], plan["endTime"][11:13], plan["change"]) for plan in document["plans"]] == [
        ("01", "07", "removed"),
        ("01", "19", "added"),
        ("07", "13", "removed"),
        ("13", "19", "removed"),
    ]
    assert [window["verdict"] for window in document["passes"]] == ["startsPlan", "notChosen", "notChosen", "endsChain"]
    assert db.rows(everything) == before


def test_an_option_left_out_is_the_stored_setting(db, tgu):
    db.run("update tgu.settings set target_plan_duration = '3 hours'")
    assert "outside 3:00:00 ± 0:10:00" in tgu("plan", "--spacecraft=1", "--delta-minutes=10").stdout


def test_wrong_arguments_are_named(tgu):
    assert "there is no spacecraft '9'" in tgu("plan", "--spacecraft=9").stderr
    assert "either FILE" in tgu("plan").stderr
    assert "either FILE" in tgu("plan", "--spacecraft=1", "--now=2026-01-01T00:00Z").stderr


def test_the_explanation_says_who_holds_the_antenna(db, tgu):
    db.run("select tgu.set_station('A', 1)")
    assert "3 kept, 0 removed, 0 added" in tgu("plan", "--spacecraft=1").stdout
    db.run("select test.sync(1, 2), test.refresh('1h 5min', '2h', '8h')")
    passes = json.loads(tgu("plan", "--spacecraft=2", "--explain", "--json").stdout)["passes"]
    assert [window["verdict"] for window in passes] == ["antennaTaken", "startsPlan", "endsChain"]
    assert [holder["spacecraftId"] for holder in passes[0]["heldBy"]] == ["1"]
    assert "antenna held by 1" in tgu("plan", "--spacecraft=2", "--explain").stdout


def test_passes_that_an_outage_takes_away_are_accounted_for(db, tgu):
    db.run("select tgu.declare_outage('A', null, test.at('2h'), 'storm')")
    assert "outages of 'A' are left out" in tgu("plan", "--spacecraft=1", "--explain").stderr
