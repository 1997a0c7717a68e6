"""The calculation against a literal reading of the rule that tries every chain. Times here are plain seconds."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations, pairwise
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from tgu_bridge.chain import Boundary, Pass, Plan, Rules, Situation, Verdict, calculate_chain, explain
from tgu_bridge.chain.choice import Terms, best_path, first_stop

seeded = settings(max_examples=500, derandomize=True, deadline=None, database=None)


def openings(w):
    starts = {(start, name) for name, start, _ in w.passes}
    long = [(name, start, end) for name, start, end in w.passes if end - start > w.target]
    return starts, {(t, name) for name, start, end in long for t in range(start + 1, end) if t % w.target == 0}


def allowed(w, t, lead):
    after_committed = w.committed is None or t >= w.committed[0]
    return t > w.now + lead and after_committed and all(abs(t - spent) > w.tolerance for spent in w.spent)


def stands_in_for(w, point):
    moment, station = point
    unfinished = [(start, end) for name, start, end in w.passes if name == station and moment < end]
    near = [start for start, _ in unfinished if abs(start - moment) <= w.tolerance]
    in_constant_view = any(start <= moment and end - start > w.target for start, end in unfinished)
    if point in openings(w)[1] or (in_constant_view and not near):
        return moment
    return min(near, key=lambda t: (abs(t - moment), t), default=None)


def continuation(w, stored):
    if w.committed is None:
        return None
    end, station = w.committed
    stored_here = [name for (t, name), _ in stored if t == end]
    in_view = [name for name, start, stop in w.passes if start - w.tolerance <= end < stop]
    if in_view and allowed(w, end, 0 if stored_here else w.lead):
        return end, min(in_view, key=lambda name: (name != station, name not in stored_here, name))
    return None


def one_round(w, stored):
    def exists(point, lead=0):
        return allowed(w, point[0], lead) and stands_in_for(w, point) is not None

    first = continuation(w, stored)
    fixed = [first] if first else []
    if w.reopened in stored and all(point == first or exists(point) for point in w.reopened):
        fixed = list(w.reopened)
    standing = {a for a, _ in stored if exists(a)} | {b for _, b in stored if exists(b, w.lead)}
    standing |= {point for point in [first, *fixed] if point and exists(point)}
    replaced = {stands_in_for(w, point) for point in standing} | {t for t, _ in standing}
    points = standing | {p for p in set.union(*openings(w)) if allowed(w, p[0], w.lead) and p[0] not in replaced}
    points = sorted(p for p in points if p == min(q for q in points if q[0] == p[0]))
    if fixed:
        points = [fixed[-1], *(p for p in points if p[0] > fixed[-1][0])]
    if not points:
        return []

    def stops(point):
        return point == points[-1] or points[-1][0] - point[0] < w.target - w.delta

    def rank(chain):
        offs = [abs(b[0] - a[0] - w.target) for a, b in pairwise(chain)]
        kept = sum(any((a, b[0]) == (c, d[0]) for c, d in stored) for a, b in pairwise(chain))
        return sum(max(off - w.delta, 0) ** 2 for off in offs), -kept, sum(off**2 for off in offs), chain

    chains = [(points[0], *rest) for size in range(len(points)) for rest in combinations(points[1:], size)]
    best = min((chain for chain in chains if stops(chain[-1]) and not any(map(stops, chain[:-1]))), key=rank)
    return list(pairwise([*fixed[:-1], *best]))


def brute_force(w):
    stored = w.stored
    while (chain := one_round(w, stored)) != stored:
        stored = chain
    return chain


@st.composite
def worlds(draw):
    random = draw(st.randoms(use_true_random=True))
    target, tolerance = random.randint(8, 25), random.randint(0, 3)
    starts = [random.randint(5, 70) for _ in range(random.randint(0, 8))]
    passes = [(random.choice("ABC"), start, start + random.choice([1, 3, 3, 6, 6, 30])) for start in starts]
    near = [(start + random.choice([0, 0, 0, -1, 1, -3, 4]), name) for name, start, _ in passes] or [(9, "A")]
    boundaries = sorted(dict(random.sample(near, random.randint(0, len(near)))).items())
    now = random.randint(0, 15)
    stored = list(pairwise(point for point in boundaries if point[0] > now))
    ends = [None, None, min(near), (min(near)[0] + 1, None), (random.randint(0, 40), "B"), *boundaries[:1]]
    return SimpleNamespace(
        target=target,
        delta=random.randrange(target) // random.choice([1, 4]),
        lead=random.randint(0, 10),
        tolerance=tolerance,
        now=now,
        passes=passes,
        stored=stored,
        reopened=random.choice([None, *stored[:1]]),
        committed=random.choice(ends),
        spent=[t for t, _ in random.sample(near, random.choice([0, 0, 1]))],
    )


def at(second):
    return datetime.fromtimestamp(second, UTC)


def plan(link):
    (start, station), (end, end_station) = link
    return Plan(at(start), at(end), station, end_station)


def inputs(w):
    situation = Situation(
        at(w.now),
        [Pass(name, at(start), at(end)) for name, start, end in w.passes],
        [plan(link) for link in w.stored],
        w.reopened and plan(w.reopened),
        w.committed and Boundary(at(w.committed[0]), w.committed[1]),
        [at(t) for t in w.spent],
    )
    return situation, Rules(*(timedelta(seconds=s) for s in (w.target, w.delta, w.lead, w.tolerance)))


@seeded
@given(worlds())
def test_the_chain_is_the_one_that_brute_force_finds(world):
    assert calculate_chain(*inputs(world)) == [plan(link) for link in brute_force(world)]


@seeded
@given(worlds())
def test_a_chain_fed_back_gives_itself(world):
    situation, rules = inputs(world)
    chain = calculate_chain(situation, rules)
    reopened = situation.reopened if situation.reopened in chain else None
    assert calculate_chain(replace(situation, planned=chain, reopened=reopened), rules) == chain


@seeded
@given(worlds())
def test_plans_are_contiguous_and_start_after_now_and_the_committed_end(world):
    situation, rules = inputs(world)
    chain = calculate_chain(situation, rules)
    assert all((a.end, a.end_kpp_id) == (b.start, b.kpp_id) for a, b in pairwise(chain))
    assert all(situation.now < p.start < p.end for p in chain)
    assert not world.committed or all(p.start >= situation.committed_end.time for p in chain)


@seeded
@given(worlds())
def test_the_order_of_the_passes_does_not_matter(world):
    situation, rules = inputs(world)
    assert calculate_chain(replace(situation, passes=situation.passes[::-1]), rules) == calculate_chain(
        situation, rules
    )


@seeded
@given(worlds())
def test_the_explanation_gives_each_boundary_to_a_pass_of_its_station(world):
    situation, rules = inputs(world)
    chain, explanations = calculate_chain(situation, rules), explain(situation, rules)
    boundaries = {(p.start, p.kpp_id) for p in chain} | {(p.end, p.end_kpp_id) for p in chain}
    assert {(time, e.window.station) for e in explanations for time in e.boundaries} == boundaries
    assert all(bool(e.boundaries) == (e.verdict in (Verdict.STARTS_PLAN, Verdict.ENDS_CHAIN)) for e in explanations)


@seeded
@given(st.randoms(use_true_random=True))
def test_the_linear_search_matches_trying_every_end_on_longer_inputs(random):
    span = random.choice([100, 1000, 10**11])
    times = sorted(random.sample(range(span), 40))
    target = random.randint(1, span // random.choice([2, 10, 50]))
    delta = random.randrange(target) // random.choice([1, 5, 1000])
    stored = set(pairwise(sorted(random.sample(times, random.randint(0, 15)))))
    best = {}
    for start in reversed(times):
        options = []
        for end, (outside, lost, squares, path) in best.items():
            off = abs(end - start - target)
            cost = outside + max(off - delta, 0) ** 2, lost - ((start, end) in stored), squares + off**2
            options.append((*cost, [start, *path]))
        best[start] = (0, 0, 0, [start]) if times[-1] - start < target - delta else min(options)
    terms = Terms(first_stop(times, target, delta))
    assert best_path(times, target, delta, dict.fromkeys(stored, 0), terms) == best[times[0]][3]
