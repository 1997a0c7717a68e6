"""A primary and a synchronous standby, with default durability, that can change places."""

import shutil
import threading
import time
from contextlib import ExitStack

import psycopg

from support.database import Database
from tgu_sandbox.postgres import CRON_DATABASE, SUPERUSER, Cluster, hand_over
from tgu_sandbox.processes import LOOPBACK, wait_until
from tgu_sandbox.schema import deploy_schema, install_clock

OUTAGE_SECONDS = 180


class Node(Cluster):
    def __init__(self):
        # A commit waits for a standby even while there is none: that is the condition of the guarantees.
        super().__init__(
            synchronous_standby_names="standby",
            wal_retrieve_retry_interval="100ms",
            wal_keep_size="1GB",
            shared_buffers="64MB",
        )
        self.leader = None

    def follow(self, leader):
        self.leader = leader
        self.password = leader.password
        self.settings["primary_conninfo"] = f"{leader.url()}?application_name=standby"

    def create_data(self):
        if self.leader is None:
            super().create_data()
            return
        shutil.rmtree(self.data, ignore_errors=True)
        options = ["--checkpoint=fast", "--no-sync", "--no-manifest"]
        self.run("pg_basebackup", *options, f"--dbname={self.leader.url()}", f"--pgdata={self.data}")
        (self.data / "standby.signal").touch()
        hand_over(self.data / "standby.signal")


class ReplicatedDatabase(Database):
    """Its URL names both nodes. Each thread has its own session, and a call is repeated until a primary answers."""

    def __init__(self):
        ExitStack.__init__(self)
        self.primary, self.standby = Node(), Node()
        self.sessions = threading.local()

    def __enter__(self):
        with ExitStack() as nodes:
            nodes.enter_context(self.primary)
            self.standby.follow(self.primary)
            nodes.enter_context(self.standby)
            deploy_schema(self.primary)
            install_clock(self.primary.url())
            self.primary.log.write_text("")  # sqitch looks for its registry by failing
            self.push(nodes.pop_all())
        return self

    def url(self, user=SUPERUSER):
        hosts = ",".join(f"{LOOPBACK}:{node.port}" for node in (self.primary, self.standby))
        return f"postgresql://{user}:{self.primary.password}@{hosts}/{CRON_DATABASE}?target_session_attrs=read-write"

    def run(self, query, *parameters):
        deadline = time.monotonic() + OUTAGE_SECONDS
        while True:
            try:
                if not hasattr(self.sessions, "own") or self.sessions.own.closed:
                    self.sessions.own = self.connect(autocommit=True)
                return self.sessions.own.execute(query, parameters or None)
            except psycopg.OperationalError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)

    def kill_connections(self):
        self.run("select pg_terminate_backend(pid) from pg_stat_activity where usename = 'tgu_bridge'")

    def promote_standby(self):
        """The primary must be down. It comes back as the standby, from a new base backup."""
        with psycopg.connect(self.standby.url(), autocommit=True) as session:
            session.execute("select pg_promote(wait => false)")
            wait_until(lambda: not session.execute("select pg_is_in_recovery()").fetchone()[0], "the promotion", 120)
        self.primary, self.standby = self.standby, self.primary
        self.standby.follow(self.primary)
        self.standby.create_data()
        self.standby.start()

    def log_lines(self):
        return [line for node in (self.primary, self.standby) for line in node.log.read_text().splitlines()]
