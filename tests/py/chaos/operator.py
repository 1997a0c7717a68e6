"""The operator: settles ambiguous attempts from the gateway's own records, and sends messages again that timed out."""

from collections import Counter

import psycopg

from chaos.traffic import HOPELESS

PATIENCE_ROUNDS = 4


class Operator:
    def __init__(self, world):
        self.world = world
        self.rounds_seen = Counter()
        self.resolutions = {}

    def look(self):
        """NOT_STARTED needs proof that no call can still arrive: none is running, and no pod has been frozen lately."""
        shown = self.world.db.column(
            """select attempt_id::text from tgu.plan_issue_attempt
               where is_open and status = 'AMBIGUOUS' and attempt_id::text in (select subject from ops.attention)
                 and spacecraft_id <> all (%s)""",
            list(self.world.locked),
        )
        gateway = self.world.gateway
        running = {call.variables["satellitePlanAttemptId"] for call in gateway.calls if call.status is None}
        started = {instance.variables["satellitePlanAttemptId"] for instance in gateway.instances}
        for attempt_id in shown:
            self.rounds_seen[attempt_id] += not self.world.frozen
            if attempt_id in started:
                self.resolve(attempt_id, "STARTED")
            elif (
                self.rounds_seen[attempt_id] >= PATIENCE_ROUNDS and not self.world.frozen and attempt_id not in running
            ):
                self.resolve(attempt_id, "NOT_STARTED")

    def resend_slow_messages(self):
        """A sound message may run out of time on a machine that is overloaded. It is kept, and so it is not lost."""
        roles = {topic: role for role, topic in self.world.topics.items()}
        for letter in self.world.db.rows(
            "select * from core.dead_letter where resolved_at is null and error_class = 'TOO_SLOW' and key <> %s",
            HOPELESS,
        ):
            self.world.traffic.send(roles[letter.topic], letter.value)
            self.world.traffic.producer.flush(120)
            self.world.db.run(
                """update core.dead_letter set resolved_at = core.now(), resolution = 'REPLAYED'
                   where dead_letter_id = %s""",
                letter.dead_letter_id,
            )

    def resolve(self, attempt_id, resolution):
        self.resolutions[attempt_id] = resolution
        try:
            self.world.db.run("select tgu.resolve_attempt(%s, %s, 'as the gateway has it')", attempt_id, resolution)
        except psycopg.Error as error:
            if error.sqlstate != "TG409":  # a decision or a late report came first
                raise
