"""Contacts, antennas and holes in one spacecraft's chain. Times are minutes after a midnight."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from support.fleets import is_overbooked
from tgu_bridge.chain import (
    Boundary,
    Contact,
    Hole,
    Network,
    Pass,
    Plan,
    Planner,
    Rules,
    Situation,
    Spacecraft,
    Station,
    Verdict,
    calculate_chain,
    contacts_of,
    explain,
    plan_fleet,
)

MIDNIGHT = datetime(2025, 3, 30, tzinfo=UTC)
MINUTE = timedelta(minutes=1)
ONE_ANTENNA = {"A": Station(1, 2 * MINUTE)}
AHEAD = Rules(max_upload_ahead=120 * MINUTE)


def at(minute):
    return MIDNIGHT + minute * MINUTE


def passes(*starts, station="A", length=10):
    return [Pass(station, at(start), at(start + length)) for start in starts]


def plan(start, end, station="A", contact=None):
    return Plan(at(start), at(end), station, "A", *map(at, contact or (start, start + 10)))


def held(*spans, antennas=1):
    return Network({"A": Station(antennas, 2 * MINUTE)}, [Contact("other", "A", at(a), at(b)) for a, b in spans])


def chain(windows, network=None, rules=None, **stored):
    return calculate_chain(Situation(at(0), windows, **stored), rules or Rules(), network or Network())


def minutes(*times):
    return tuple((time - MIDNIGHT) / MINUTE for time in times)


def spans(plans):
    return [minutes(plan.start, plan.end) for plan in plans]


def contact(plan):
    return plan.kpp_id, *minutes(plan.contact_start, plan.contact_end)


def craft(name, windows, priority=1, **stored):
    return Spacecraft(name, Situation(at(0), windows, **stored), Rules(priority=priority))


def fleet_spans(*fleet):
    return [spans(plans) for plans in plan_fleet(fleet, Network(ONE_ANTENNA)).chains.values()]


@pytest.mark.parametrize(("length", "end"), [(10, 20), (40, 25)])
def test_a_contact_lasts_to_the_end_of_its_pass_and_at_most_max_contact(length, end):
    assert contact(chain(passes(10, 370, length=length))[0]) == ("A", 10, end)


@pytest.mark.parametrize(("length", "end"), [(10.5, 20), (10.75, 20.75)])
def test_a_stored_contact_stands_in_for_a_pass_whose_end_drifted_within_the_tolerance(length, end):
    assert contact(chain(passes(10, 370, length=length), planned=[plan(10, 370)])[0]) == ("A", 10, end)


def test_a_stored_boundary_does_not_stand_in_for_a_pass_that_is_over_by_then():
    assert spans(chain(passes(9.75, length=0.25) + passes(370), planned=[plan(10, 370)])) == [(9.75, 370)]


@pytest.mark.parametrize(("other", "start"), [((0, 8), 10), ((0, 8.1), 40), ((22, 30), 10), ((21.9, 30), 40)])
def test_an_antenna_is_held_until_the_turnaround_is_over(other, start):
    assert spans(chain(passes(10, 40, 370), held(other))) == [(start, 370)]


def test_two_contacts_one_after_the_other_hold_one_antenna():
    assert spans(chain(passes(10, 40, 370), held((0, 11), (15, 30), antennas=2))) == [(10, 370)]


def test_the_end_of_the_last_plan_holds_no_antenna():
    assert spans(chain(passes(10, 370), held((365, 380)))) == [(10, 370)]


def test_a_pass_that_starts_at_the_same_time_serves_when_the_antenna_is_taken():
    assert contact(chain(passes(10, 370) + passes(10, station="B"), held((5, 15)))[0]) == ("B", 10, 20)


def test_short_plans_are_not_in_each_others_way():
    rules = Rules(target=10 * MINUTE, delta=MINUTE)
    plans = chain(passes(0, length=200), Network(ONE_ANTENNA), rules)
    assert len(plans) > 5
    assert not is_overbooked(contacts_of({"1": plans}), ONE_ANTENNA)


@pytest.mark.parametrize(
    ("stations", "stored", "middle"), [({}, 431, 370), (ONE_ANTENNA, 431, 431), (ONE_ANTENNA, 600, 370)]
)
def test_where_antennas_are_shared_a_stored_plan_gives_way_only_to_a_real_gain(stations, stored, middle):
    plans = chain(passes(10, 370, stored, 740, 1100), Network(stations), planned=[plan(10, stored), plan(stored, 740)])
    assert spans(plans)[0] == (10, middle)


@pytest.mark.parametrize(
    ("committed_end", "middle"), [(None, 370), (Boundary(at(10), "A"), 460)], ids=["new", "flying"]
)
def test_the_near_plans_of_a_new_spacecraft_give_way_sooner(committed_end, middle):
    stored = {"planned": [plan(10, 460), plan(460, 740)], "committed_end": committed_end}
    assert spans(chain(passes(10, 370, 460, 740, 1100), Network(ONE_ANTENNA), **stored))[0] == (10, middle)


def test_a_reopened_plan_goes_when_the_next_plan_finds_no_antenna():
    stored = {"planned": [plan(10, 100)], "reopened": plan(10, 100)}
    assert spans(chain(passes(10, 100, 460), held(), **stored)) == [(10, 100), (100, 460)]
    assert spans(chain(passes(10, 100, 460), held((95, 105)), **stored)) == [(10, 460)]


def test_a_planner_books_each_chain_in_the_place_of_the_stored_one():
    planner = Planner(Network(ONE_ANTENNA, contacts_of({"1": [plan(10, 370)]})))
    assert spans(planner.chain(craft("1", passes(40, 400), planned=[plan(10, 370)]))) == [(40, 400)]
    assert spans(planner.chain(craft("2", passes(10, 40, 370)))) == [(10, 370)]
    assert spans(planner.chain(craft("3", passes(10, 40, 70, 400)))) == [(70, 400)]


def test_a_committed_end_where_two_passes_touch_is_uploaded_in_the_later():
    [first] = chain(passes(90.25, 100.25, 460), committed_end=Boundary(at(100), "A"))
    assert contact(first) == ("A", 100, 110.25)


def test_a_committed_end_with_no_pass_gets_the_latest_earlier_contact():
    windows, end = passes(150, 200, 250, 330, 660), Boundary(at(300), "A")
    assert spans(chain(windows, committed_end=end)) == [(330, 660)]
    [early] = chain(windows, rules=AHEAD, committed_end=end)
    assert (spans([early]), contact(early)) == ([(300, 660)], ("A", 250, 260))
    assert contact(chain(windows, held((245, 255)), AHEAD, committed_end=end)[0]) == ("A", 200, 210)
    assert spans(chain(windows, held((195, 255)), AHEAD, committed_end=end)) == [(330, 660)]
    assert explain(Situation(at(0), windows, committed_end=end), AHEAD)[2].verdict == Verdict.UPLOADS_AHEAD


def test_an_earlier_contact_follows_that_of_the_committed_plan():
    end = Boundary(at(300), "A", uploaded_by=at(260))
    assert spans(chain(passes(250, 330, 660), rules=AHEAD, committed_end=end)) == [(330, 660)]


def test_a_stored_earlier_contact_stays_within_the_lead_and_when_a_later_one_appears():
    stored = {"committed_end": Boundary(at(100), "A"), "planned": [plan(100, 460, contact=(2, 12))]}
    assert contact(chain(passes(2.25, 50, 460), rules=AHEAD, **stored)[0]) == ("A", 2, 12)


def test_a_rejected_start_is_uploaded_ahead_from_another_station_only():
    stored = {"committed_end": Boundary(at(300), "A"), "spent_starts": [at(300)], "spent_kpp_ids": ["A"]}
    windows = passes(250, 300, 660) + passes(200, station="B")
    assert contact(chain(windows, rules=AHEAD, **stored)[0]) == ("B", 200, 210)


@pytest.mark.parametrize(
    ("after", "spent", "filled"),
    [(100, [], [(100, 460), (460, 820)]), (100, [100], [(130, 460), (460, 820)]), (790, [], [(790, 820)])],
)
def test_a_hole_is_planned_up_to_the_committed_plan_that_follows(after, spent, filled):
    plans = chain(
        passes(100, 130, 460, 790, 850, 1180, 1540),
        holes=[Hole(Boundary(at(after), "A"), Boundary(at(820), "B"))],
        committed_end=Boundary(at(1180), "A"),
        spent_starts=list(map(at, spent)),
    )
    assert spans(plans) == [*filled, (1180, 1540)]
    assert plans[-2].end_kpp_id == "B"


def test_a_hole_is_covered_from_its_first_free_contact_however_short_the_plan():
    stored = {"holes": [Hole(None, Boundary(at(100), "A"))], "committed_end": Boundary(at(460), "A")}
    assert spans(chain(passes(20, 60), held((15, 25)), **stored)) == [(60, 100)]


@pytest.mark.parametrize(("priorities", "starts"), [((1, 1), (40, 10)), ((9, 1), (10, 70))])
def test_priority_weighs_who_waits(priorities, starts):
    first, second = craft("1", passes(10, 40, 400), priorities[0]), craft("2", passes(10, 70, 400), priorities[1])
    assert fleet_spans(first, second) == [[(starts[0], 400)], [(starts[1], 400)]]


def test_the_contact_at_a_committed_end_is_not_traded_for_a_better_score():
    continuing = craft("1", passes(100, 115, 460), committed_end=Boundary(at(100), "A"))
    urgent = craft("2", passes(100, 300, 660), priority=100, planned=[plan(100, 660)])
    assert fleet_spans(continuing, urgent) == [[(100, 460)], [(300, 660)]]


def test_of_two_committed_ends_that_want_one_antenna_the_holder_keeps_it():
    first = craft("1", passes(100, 130, 460), committed_end=Boundary(at(100), "A"))
    holder = first._replace(id="2").with_plans([plan(100, 460)])
    assert fleet_spans(first, holder) == [[(130, 460)], [(100, 460)]]
    urgent = holder._replace(id="3", rules=replace(holder.rules, priority=2))
    assert fleet_spans(holder, urgent) == [[(130, 460)], [(100, 460)]]


def test_spacecraft_in_constant_view_of_one_antenna_take_turns():
    fleet = [craft(str(number), passes(-10, length=2000)) for number in range(6)]
    chains = plan_fleet(fleet, Network(ONE_ANTENNA)).chains
    assert not is_overbooked(contacts_of(chains), ONE_ANTENNA)
    assert all(spans(plans)[0][0] < 120 for plans in chains.values())
    assert all(300 <= end - start <= 420 for plans in chains.values() for start, end in spans(plans))
