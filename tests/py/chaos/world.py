"""Three pods among services that can all be broken, with leases and timeouts short enough to run out."""

import json
import threading
import time

from psycopg.conninfo import make_conninfo

from chaos.cable import Cable
from chaos.stalls import DAWDLING
from support.system import System
from tgu_sandbox import contact_log
from tgu_sandbox.camunda_api import CamundaApi
from tgu_sandbox.constellation import EPOCH, STATIONS
from tgu_sandbox.pods import QUICK_KAFKA, PodProcess
from tgu_sandbox.processes import LOOPBACK

PODS = 3
SPACECRAFT_PER_ANTENNA = 25
"""At each station. That is few enough for the polar ones to be full much of the time."""
LEASE_SECONDS = 3
TIMEOUT_SECONDS = 2
SESSION_SECONDS = 3
DATABASE_SECONDS = 9
"""The deadline of a call to the database. A third of it makes a message too slow."""
REPLY_SECONDS = 0.05
"""How long the gateway keeps a caller waiting once the instance exists: the moment that faults aim at."""

LOG_FORGOTTEN = """
    create table sandbox.forgotten (spacecraft_id text, after interval);
    create function sandbox.log_forgotten() returns trigger language plpgsql security definer as $$
    begin
      insert into sandbox.forgotten values (old.spacecraft_id, core.now() - old.updated_at);
      return null;
    end $$;
    create trigger log_forgotten after delete on tgu.spacecraft_planning_state
    for each row execute function sandbox.log_forgotten()"""


class ProxyToPrimary(Cable):
    """The first pod reaches the database through this."""

    def __init__(self, db):
        super().__init__(f":{db.primary.port}")
        self.db = db
        self.url = make_conninfo(db.url("tgu_bridge"), host=LOOPBACK, port=self.server_address[1])

    def finish_request(self, *request):
        self.target = (LOOPBACK, self.db.primary.port)
        super().finish_request(*request)


def prepare_for_judge(db, antennas):
    """Starts its logs, and describes all stations but the last, so that bookings with and without a limit mix."""
    db.run(contact_log.INSTALL)
    db.run(LOG_FORGOTTEN)
    for station in STATIONS[:-1]:
        db.run("select tgu.set_station(%s, %s)", station.id, antennas)


class World(System):
    def __init__(self, db, kafka, spacecraft, by_message):
        super().__init__(db, kafka, spacecraft)
        self.by_message = by_message
        self.now = EPOCH
        self.frozen = set()
        self.cutting = False
        self.locked = set()
        self.mishaps = []
        self.unnamed_stalls = []
        self.instance_made = threading.Condition()

        self.gateway.reject_rate = 0.15
        self.gateway.now = lambda: self.now
        self.gateway.on_create = self.before_reply
        self.cable = self.enter_context(Cable(self.gateway.address))
        self.proxy = self.enter_context(ProxyToPrimary(db))

        db.run("select sandbox.set_clock(%s, p_running => true)", EPOCH)
        db.run("update core.settings set worker_lock_ttl = make_interval(secs => %s)", LEASE_SECONDS)
        db.run("update tgu.settings set start_by_message = %s", by_message)
        db.run(DAWDLING)
        db.run("update imaging.settings set late_passport_window = '30 days'")
        db.run(
            """update tgu.settings
               set target_plan_duration = '3 hours', notification_before_start = '2 hours',
                   min_attempt_interval = '1 second', external_update_delay = '6 hours',
                   external_points_lookahead = '18 hours'"""
        )
        prepare_for_judge(db, spacecraft // SPACECRAFT_PER_ANTENNA + 1)

    def start_pods(self):
        kafka = {"session.timeout.ms": SESSION_SECONDS * 1000, "max.poll.interval.ms": DATABASE_SECONDS * 1000}
        environment = self.environment | {
            "TGU_ZEEBE_ADDRESS": self.cable.address,
            "TGU_CAMUNDA_URL": self.enter_context(CamundaApi(self.gateway)).url,
            "TGU_ZEEBE_TIMEOUT_SECONDS": str(TIMEOUT_SECONDS),
            "TGU_DATABASE_TIMEOUT_SECONDS": str(DATABASE_SECONDS),
            "TGU_FETCH_TIMEOUT_SECONDS": str(TIMEOUT_SECONDS),
            "TGU_KAFKA_PROPERTIES": json.dumps(QUICK_KAFKA | kafka | {"fetch.wait.max.ms": 200}),
        }
        urls = [self.proxy.url, *[self.db.url("tgu_bridge")] * (PODS - 1)]
        self.pods = [self.enter_context(PodProcess(environment | {"TGU_DATABASE_URL": url})) for url in urls]
        self.db.wait_for("select count(*) > 0 from tgu.planned_plan where status = 'ACCEPTED'", timeout=180)

    def before_reply(self, _):
        with self.instance_made:
            self.instance_made.notify_all()
        if self.cutting:
            self.cable.cut()
        time.sleep(REPLY_SECONDS)

    def wait_for_a_start(self):
        """True as soon as an instance exists that its pod has not heard of; false if none comes soon."""
        with self.instance_made:
            return self.instance_made.wait(2)
