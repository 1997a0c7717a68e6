"""A demo that is kept running: the clock goes on at real speed, and an operator may ask for trouble in SQL."""

import time
from pathlib import Path
from typing import Any, NoReturn

from tgu_sandbox.ballistics import Fault
from tgu_sandbox.demo.simulation import Simulation
from tgu_sandbox.demo.world import World

POLL_SECONDS = 0.2
SET_RUNNING = "select sandbox.set_clock(core.now(), p_running => %s)"


def open_for_practice(world: World) -> str:
    """Returns the directions for the operator."""
    world.db.run(Path(__file__).with_name("practice.sql").read_text())
    world.db.run(SET_RUNNING, True)
    operator_url = world.cluster.url(user="tgu_operator")
    variables = world.environment | {"TGU_DATABASE_URL": operator_url}
    exports = "\n".join(f"  export {name}={value}" for name, value in variables.items())
    return f"""
Still running, with the clock going on at real speed. Ctrl-C stops it and deletes its data.

The console
  {world.pods[0].url}/

As an operator, start with `table ops.attention;` and `table tgu.fleet;`
  psql {operator_url}

For `tgu status` and `tgu doctor`
{exports}

Trouble to practise on, in psql
  call sandbox.lose_next_decision();
  call sandbox.stage_ambiguous_start();
  call sandbox.take_down('ballistics');    -- or 'nsi' or 'gateway'
  call sandbox.bring_up('ballistics');
  call sandbox.fast_forward('3 hours');

The pods' logs
  tail -f {" ".join(str(pod.log) for pod in world.pods)}"""


def follow_instructions(simulation: Simulation) -> NoReturn:
    db = simulation.world.db
    while True:
        simulation.follow_the_clock()
        for instruction in db.rows("select * from sandbox.instruction order by instruction_id"):
            _carry_out(simulation, instruction)
            db.run("delete from sandbox.instruction where instruction_id = %s", instruction.instruction_id)
        time.sleep(POLL_SECONDS)


def _carry_out(simulation: Simulation, instruction: Any) -> None:
    world = simulation.world
    match instruction.verb, instruction.service:
        case "fast_forward", _:
            world.db.run(SET_RUNNING, False)  # or a plan could fall due between the look and the jump
            simulation.run_until(world.db.now() + instruction.length)
            world.db.run(SET_RUNNING, True)
        case "lose_next_decision", _:
            world.gateway.faults.lose_decisions += 1
        case "lose_next_start", _:
            world.gateway.faults.swallow_attempts += 1
        case "take_down", "gateway":
            world.gateway.stop()
        case "bring_up", "gateway":
            world.gateway.start()
        case "take_down", service:
            world.ballistics.faults[service] = Fault.ERROR
        case "bring_up", service:
            world.ballistics.faults.pop(service, None)
