"""Simulated time: let the pods finish what is due, then jump to the next moment at which something is."""

from collections.abc import Callable
from datetime import datetime, timedelta

from tgu_bridge.errors import UserError
from tgu_sandbox.demo.orders import Imaging
from tgu_sandbox.demo.world import World
from tgu_sandbox.processes import wait_until

LONGEST_JUMP = timedelta(hours=1)
ORBIT_UPDATE_EVERY = timedelta(hours=12)

# A failed job or start waits out a back-off, and an ambiguous or silent attempt for a person: none of them is work.
IS_IDLE = """
select not exists (select from core.job where status = 'RUNNING' or (status = 'PENDING' and last_error is null))
  and not exists (select from core.outbox)
  and not exists (
    select from tgu.plan_issue_attempt
    where is_open and (
      status = 'STARTING' and start_error is null or status = 'STARTED' and attempt_id <> all (%s::uuid[])))
  and not (%s and coalesce(tgu.seconds_until_issue() <= 0, false))
  and (select count(*) from imaging.route where route_id = any (%s)) = %s
"""

# One jump serves as many plans as it can, or a large fleet would need one for each. None is issued over 20 minutes
# late, nor later than it is due once it is within 20 minutes of its cutoff, so a jump never costs a plan its start.
NEXT_MOMENT = """
with coming as (
  select i.due_at, greatest(i.due_at, least(i.due_at + slack, tgu.cutoff(i.contact_start) - slack)) as latest
  from tgu.next_upload i, make_interval(mins => 20) slack
  where i.waits_for is null and i.due_at > core.now())
select max(due_at) from coming where due_at <= (select least(min(latest), %s) from coming)
"""


class Simulation:
    patience_seconds = 120
    """For the work of one moment, and a second more for each spacecraft."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.imaging = Imaging(world)

    def run_scenario(self, on_step: Callable[[datetime], object]) -> None:
        """The fleet is read, and requests are forecast, less often than usual: each jump would do both."""
        self.world.db.run("update imaging.settings set forecast_interval = '6 hours'")
        self.world.db.run("update tgu.settings set external_update_delay = '6 hours'")
        self.run_until(self.world.scenario.end, on_step)
        self.world.db.run("update tgu.settings set external_update_delay = default")
        self.world.db.run("update imaging.settings set forecast_interval = default")
        self._catch_up()

    def run_until(self, end: datetime, on_step: Callable[[datetime], object] = lambda _: None) -> None:
        db = self.world.db
        while (now := self._catch_up()) < end:
            on_step(now)
            limit = min(now + LONGEST_JUMP, end)
            db.run("select sandbox.travel(%s - core.now())", db.value(NEXT_MOMENT, limit) or limit)
        on_step(now)

    def follow_the_clock(self) -> datetime:
        """Do what the outside world would have done by now."""
        now = self.world.db.now()
        self.world.ballistics.update_orbits(seed=(now - self.world.scenario.start) // ORBIT_UPDATE_EVERY)
        self.imaging.send_passports(now)
        return now

    def _catch_up(self) -> datetime:
        self.follow_the_clock()
        self.world.db.run("call ops.tick()")
        if "TGU_OPPORTUNITIES_URL" in self.world.environment:
            self.world.db.run("select ops.queue_due_forecasts()")  # or it would wait for a pod's next poll
        patience = self.patience_seconds + len(self.world.scenario.spacecraft)
        try:
            wait_until(self._is_idle, "the pods to finish their work", patience, every=0.01)
        except TimeoutError as error:
            raise UserError(f"{error}. A pod's log ends:\n{self.world.pods[0].log.read_text()[-2000:]}") from None
        return self.world.db.now()

    def _is_idle(self) -> bool:
        gateway, route_ids = self.world.gateway, self.imaging.route_ids
        for pod in self.world.pods:
            pod.require_running()
        return bool(self.world.db.value(IS_IDLE, gateway.silenced, gateway.is_up, route_ids, len(route_ids)))
