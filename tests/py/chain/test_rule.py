"""Each part of the chain rule. Times are minutes after a midnight, and the rules are the defaults: 360 ± 60."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tgu_bridge.chain import Boundary, Pass, Plan, Rules, Situation, Verdict, calculate_chain, explain
from tgu_bridge.errors import UserError

MIDNIGHT = datetime(2025, 3, 30, tzinfo=UTC)


def at(minute):
    return MIDNIGHT + timedelta(minutes=minute)


def passes(*starts, station="A", length=10):
    return [Pass(station, at(start), at(start + length)) for start in starts]


def plan(start, end, station="A", end_station="A"):
    return Plan(at(start), at(end), station, end_station)


def chain(windows, now=0, **stored):
    return calculate_chain(Situation(at(now), windows, **stored), Rules())


def boundaries(windows, **stored):
    plans = chain(windows, **stored)
    return [(time - MIDNIGHT) / timedelta(minutes=1) for time in [p.start for p in plans] + [p.end for p in plans[-1:]]]


def test_a_plan_runs_from_one_pass_start_to_the_next_and_names_both_stations():
    assert chain(passes(10) + passes(370, station="B")) == [plan(10, 370, "A", "B")]


@pytest.mark.parametrize("starts", [[], [10], [10, 309]])
def test_too_few_passes_give_no_plan(starts):
    assert chain(passes(*starts)) == []


def test_a_candidate_starts_later_than_the_lead():
    assert boundaries(passes(5, 6, 366)) == [6, 366]


def test_a_stored_start_need_only_be_later_than_now():
    assert boundaries(passes(2, 20, 370), planned=[plan(2, 370)]) == [2, 370]
    assert boundaries(passes(2, 20, 370), planned=[plan(2, 370)], now=2) == [20, 370]


def test_of_passes_that_start_together_the_lowest_station_as_text_counts():
    assert chain(passes(10, 370, station="9") + passes(10, 370, station="10")) == [plan(10, 370, "10", "10")]


def test_a_stored_boundary_keeps_its_station_when_a_lower_one_comes_to_start_with_it():
    stored = [plan(10, 370, "B", "B")]
    assert chain(passes(10, 370) + passes(10, 370, station="B"), planned=stored) == stored


def test_a_stored_boundary_stands_in_for_a_pass_that_drifted_within_the_tolerance():
    assert boundaries(passes(10.5, 369.5), planned=[plan(10, 370)]) == [10, 370]


def test_a_boundary_follows_a_pass_that_moved_beyond_the_tolerance():
    assert boundaries(passes(10.75, 370), planned=[plan(10, 370)]) == [10.75, 370]


def test_a_stored_boundary_does_not_stand_in_for_another_station():
    assert chain(passes(10.25, station="B") + passes(370), planned=[plan(10, 370)]) == [plan(10.25, 370, "B")]


def test_a_dropped_stand_in_gives_way_to_its_pass_in_the_same_calculation():
    stored = [plan(10, 431, "A", "B")]
    windows = passes(10, 430.75, 800) + passes(430.5, station="B")
    assert chain(windows, planned=stored) == [plan(10, 430.5, "A", "B"), plan(430.5, 800, "B")]


def test_no_boundary_lies_near_a_spent_start():
    assert boundaries(passes(10, 20, 380, 400, 740), spent_starts=[at(10.5), at(379.5)]) == [20, 400, 740]


def test_a_spent_start_also_bars_the_committed_end():
    assert boundaries(passes(10, 20, 380), committed_end=Boundary(at(10), "A"), spent_starts=[at(10)]) == [20, 380]


@pytest.mark.parametrize("end", [100, 105, 99.5])
def test_the_chain_starts_at_a_committed_end_during_or_just_before_a_pass(end):
    assert boundaries(passes(50, 100, 460), committed_end=Boundary(at(end), "A")) == [end, 460]


@pytest.mark.parametrize(("station", "uploader"), [("B", "B"), ("gone", "A"), (None, "A")])
def test_the_committed_end_prefers_its_own_station(station, uploader):
    windows = passes(98, 460) + passes(100, station="B")
    assert chain(windows, committed_end=Boundary(at(100), station)) == [plan(100, 460, uploader)]


def test_the_chain_starts_after_a_committed_end_that_no_station_sees():
    assert boundaries(passes(50, 101, 460), committed_end=Boundary(at(100), "A")) == [101, 460]


def test_the_chain_starts_after_a_committed_end_that_is_too_soon():
    assert boundaries(passes(3, 50, 410), committed_end=Boundary(at(3), "A")) == [50, 410]


def test_a_reopened_plan_stays_first_although_a_better_chain_exists():
    reopened = plan(20, 100)
    assert boundaries(passes(10, 20, 100, 370, 460), planned=[reopened], reopened=reopened) == [20, 100, 460]


@pytest.mark.parametrize("starts", [(10, 20, 370), (10, 100, 370)])
def test_a_reopened_plan_goes_when_either_of_its_passes_has_gone(starts):
    assert boundaries(passes(*starts), planned=[plan(20, 100)], reopened=plan(20, 100)) == [10, 370]


def test_the_chain_stops_at_the_first_boundary_too_near_the_last_candidate():
    assert boundaries(passes(10, 370, 669)) == [10, 370]
    assert boundaries(passes(10, 370, 670)) == [10, 370, 670]


def test_staying_in_the_band_comes_before_keeping_stored_plans():
    assert boundaries(passes(10, 370, 431, 740), planned=[plan(10, 431), plan(431, 740)]) == [10, 370, 740]


def test_keeping_stored_plans_comes_before_nearness_to_the_target():
    assert boundaries(passes(10, 370, 420, 730), planned=[plan(10, 420)]) == [10, 420, 730]


def test_inside_the_band_the_chain_nearest_the_target_wins():
    assert boundaries(passes(10, 320, 370, 420, 730)) == [10, 370, 730]


def test_of_equal_chains_the_earliest_wins():
    assert boundaries(passes(10, 360, 380, 730)) == [10, 360, 730]


def test_the_choice_looks_beyond_the_next_plan():
    assert boundaries(passes(10, 370, 420, 840)) == [10, 420, 840]


def test_constant_view_offers_a_start_within_minutes_and_then_whole_multiples_of_the_target():
    assert boundaries(passes(-100, length=1300)) == [10, 360, 720, 1080]


def test_constant_view_keeps_its_first_plan_while_that_draws_near():
    stored = chain(passes(-100, length=1300))
    assert chain(passes(9, length=1200), now=9, planned=stored) == stored


def test_constant_view_goes_on_within_minutes_of_a_spent_start():
    stored = {"committed_end": Boundary(at(360), "A"), "spent_starts": [at(360)]}
    assert boundaries(passes(-100, length=1300), **stored) == [365, 720, 1080]


def test_constant_view_keeps_its_plans_as_the_window_slides():
    stored = chain(passes(0, length=1500))
    later = chain(passes(200, length=1700), now=200, planned=stored[1:], committed_end=Boundary(at(360), "A"))
    assert later == [*stored[1:], plan(1440, 1800)]


def test_constant_view_past_the_limit_is_refused():
    with pytest.raises(UserError, match="500,000 boundaries"):
        chain(passes(0, length=360 * 600_000))


def test_times_in_a_zone_that_changes_its_clocks_give_the_same_chain():
    windows, zone = passes(10, 310, 370, 730), ZoneInfo("Europe/Berlin")
    assert chain([Pass("A", p.start.astimezone(zone), p.end.astimezone(zone)) for p in windows]) == chain(windows)


def test_a_delta_as_large_as_the_target_is_refused():
    with pytest.raises(UserError, match="must be less than the target"):
        Rules(target=timedelta(hours=1))


@pytest.mark.parametrize(
    ("window", "stored", "verdict"),
    [
        (passes(-1), {}, Verdict.PAST),
        (passes(4), {}, Verdict.TOO_SOON),
        (passes(50), {"committed_end": Boundary(at(100), "A")}, Verdict.COMMITTED),
        (passes(50), {"spent_starts": [at(50)]}, Verdict.SPENT),
        (passes(50), {"reopened": plan(100, 460)}, Verdict.REOPENED),
        (passes(100, station="B"), {}, Verdict.OTHER_STATION),
        (passes(200), {}, Verdict.NOT_CHOSEN),
        (passes(500), {}, Verdict.AFTER_CHAIN),
        (passes(200), {"spent_starts": [at(460)]}, Verdict.NO_CHAIN),
        (passes(50), {}, Verdict.STARTS_PLAN),
        (passes(820), {}, Verdict.ENDS_CHAIN),
    ],
)
def test_the_explanation_names_what_decided_a_pass(window, stored, verdict):
    assert explain(Situation(at(0), window + passes(100, 460), **stored), Rules())[0].verdict == verdict
