"""One fault of each kind by default. `make chaos` sets CHAOS_FAULTS and CHAOS_SEED for a long run."""

import os

import pytest

from chaos.faults import KINDS, schedule
from chaos.replication import ReplicatedDatabase
from chaos.run import run_chaos, table
from chaos.world import World
from tgu_sandbox.kafka import ApacheKafka

SEED = int(os.environ.get("CHAOS_SEED", 1))
FAULTS = int(os.environ.get("CHAOS_FAULTS", len(KINDS)))
SPACECRAFT = 200


@pytest.mark.timeout(900 + 5 * FAULTS)
@pytest.mark.parametrize("way", ["plain", "message"])
def test_the_guarantees_hold_through_every_kind_of_fault(kafka, capsys, way):
    if not isinstance(kafka, ApacheKafka):
        pytest.skip("the embedded broker cannot be restarted")
    blows = schedule(SEED, FAULTS)

    with ReplicatedDatabase() as db, World(db, kafka, SPACECRAFT, by_message=way == "message") as world:
        verdict = run_chaos(world, blows, SEED)

    with capsys.disabled():
        print(f"\n\nChaos, {way} starts, seed {SEED}\n{table(verdict, blows)}")
    assert [name for name, found in verdict.findings.items() if found] == []
    for work in ("instances started", "decisions", "signals", "routes", "dead letters", "status events"):
        assert verdict.carried[work] > 0
    assert verdict.carried["plans due while everything stalled"] > SPACECRAFT / 4
