"""Holds what the gateway and the topics recorded against the database. Each check yields one line per violation."""

import json
from collections import Counter, defaultdict
from itertools import pairwise

import grpc

from chaos.traffic import HOPELESS, STRIPS, UMBRELLA, UNLISTED
from tgu_bridge.chain import Station
from tgu_sandbox import contact_log

INBOUND = ("signals", "decisions", "routes")


def grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def attempt_of(start):
    return start.variables["satellitePlanAttemptId"]


class Judge:
    def __init__(self, system):
        self.db = system.db
        self.gateway = system.gateway
        self.topics = system.topics
        self.records = {topic: system.read(topic) for topic in system.topics}
        self.instances = {attempt_of(instance): instance for instance in self.gateway.instances}
        self.attempts = {str(row.attempt_id): row for row in self.db.rows("select * from tgu.plan_issue_attempt")}

    def messages(self, topic):
        return [json.loads(record.value()) for record in self.records[topic] if record.key() != HOPELESS]

    def findings(self):
        checks = {
            "duplicate starts": self.duplicate_starts,
            "starts that the database has wrong": self.misrecorded_starts,
            "antennas overbooked": self.overbookings,
            "decisions lost or doubled": self.decisions,
            "signals lost": self.signals,
            "routes lost or doubled": self.routes,
            "status events lost or doubled": self.status_events,
            "dead letters lost or doubled": self.dead_letters,
        }
        return {name: list(check()) for name, check in checks.items()}

    def violations(self):
        return [line for found in self.findings().values() for line in found]

    def came_back(self, call):
        """The gateway refused it, the spacecraft rejected it, or an operator rightly said that it never started."""
        if instance := self.instances.get(attempt_of(call)):
            return instance.decision["decision"] == "REJECTED"
        attempt = self.attempts.get(attempt_of(call))
        return call.status == grpc.StatusCode.RESOURCE_EXHAUSTED or (attempt and attempt.cause == "OPERATOR")

    def duplicate_starts(self):
        for attempt_id in self.gateway.duplicate_starts():
            yield f"attempt {attempt_id} was started twice"
        for plan_id, calls in grouped(self.gateway.calls, lambda call: call.variables["satellitePlanId"]).items():
            *earlier_attempts, _ = grouped(calls, attempt_of).values()
            if not all(self.came_back(call) for attempt in earlier_attempts for call in attempt):
                yield f"plan {plan_id} was started again without having come back"
        accepted = [start.variables for start in self.gateway.instances if start.decision["decision"] == "ACCEPTED"]
        for spacecraft_id, plans in grouped(accepted, lambda plan: plan["spacecraftId"]).items():
            for earlier, later in pairwise(sorted(plans, key=lambda plan: plan["planStartTime"])):
                if later["planStartTime"] < earlier["planEndTime"]:
                    yield f"{spacecraft_id} accepted two plans for {later['planStartTime']}"

    def misrecorded_starts(self):
        for attempt_id in set(map(attempt_of, self.gateway.calls)) - self.attempts.keys():
            yield f"attempt {attempt_id} reached the gateway, and the database does not know it"
        for attempt_id, attempt in self.attempts.items():
            instance = self.instances.get(attempt_id)
            if (instance is None) != (attempt.status == "FAILED"):
                yield f"attempt {attempt_id} is {attempt.status} ({attempt.cause}), and its instance is {instance}"
            elif instance and attempt.process_instance_key not in (None, instance.key):
                yield f"attempt {attempt_id} has the key of another instance"

    def overbookings(self):
        """A run that has antennas describes them once, with `prepare_for_judge`, before it plans."""
        described = self.db.rows("select kpp_id, antennas, turnaround from tgu.station")
        stations = {name: Station(*limits) for name, *limits in described}
        if not stations:
            return
        yield from contact_log.overbookings(self.db.rows(contact_log.READ), stations)
        accepted = [start.variables for start in self.gateway.instances if start.decision["decision"] == "ACCEPTED"]
        yield from contact_log.overbooked_uploads(accepted, stations)

    def decisions(self):
        applied = Counter(
            self.db.rows(
                """select a.decision_event_id::text, a.attempt_id::text, c.to_status
                   from tgu.plan_issue_attempt a join tgu.status_change c using (plan_id, attempt_no)
                   where c.to_status in ('ACCEPTED', 'REJECTED')"""
            )
        )
        sent = {(each["eventId"], each["attemptId"], each["decision"]) for each in self.messages("decisions")}
        for decision in sent | applied.keys():
            if applied[decision] != (decision in sent):
                yield f"{decision} was applied {applied[decision]} times"

    def signals(self):
        arrived = set(self.db.column("select spacecraft_id from tgu.spacecraft_visibility_snapshot"))
        # A day after its signal an unlisted spacecraft is forgotten, with its passes.
        if self.db.value("select to_regclass('sandbox.forgotten')"):
            arrived |= set(self.db.column("select spacecraft_id from sandbox.forgotten where after >= '1 day'"))
        for signal in self.messages("signals"):
            if str(signal["spacecraftId"]).startswith(UNLISTED) and signal["spacecraftId"] not in arrived:
                yield f"no passes were fetched for {signal['spacecraftId']}"

    def routes(self):
        sent = Counter(route_id.partition("/")[0] for route_id in {each["routeId"] for each in self.messages("routes")})
        requests = {str(row.request_id): row for row in self.db.rows("select * from imaging.request")}
        for request_id in sent.keys() - requests.keys():
            yield f"request {request_id} is gone"
        for request_id, request in requests.items():
            strips = sent[request_id]
            credited = (request.match_count, round(request.covered_percent, 3), request.status == "COMPLETED")
            if request.name == UMBRELLA:
                if request.match_count != sent.total():
                    yield f"request {request_id} matched {request.match_count} of {sent.total()} routes"
            elif credited != (strips, 100 * strips / STRIPS, strips == STRIPS):
                yield f"request {request_id} was sent {strips} routes; its matches, percent and completion: {credited}"

    def status_events(self):
        """Kafka may hold an event twice, but under one id, and a request's events first appear in order."""
        published = grouped(self.messages("status"), lambda event: event["requestId"])
        for request_id, expired, completed in self.db.rows(
            "select request_id::text, expired_event_id::text, completed_event_id::text from imaging.request"
        ):
            owed = [event for event in [(expired, "EXPIRED"), (completed, "COMPLETED")] if event[0]]
            seen = list(dict.fromkeys((event["eventId"], event["status"]) for event in published.pop(request_id, [])))
            if seen != owed:
                yield f"request {request_id} owes {owed}, and the topic has {seen}"
        for request_id in published:
            yield f"request {request_id} has events and no row"

    def dead_letters(self):
        for topic in INBOUND:
            hopeless = Counter(
                (record.partition(), record.offset(), record.value())
                for record in self.records[topic]
                if record.key() == HOPELESS
            )
            kept = self.db.rows(
                "select kafka_partition, kafka_offset, value from core.dead_letter where topic = %s", self.topics[topic]
            )
            forwarded = {}
            for record in self.records[f"{topic}-dlq"]:
                headers = dict(record.headers())
                place = int(headers["pcp-original-partition"]), int(headers["pcp-original-offset"])
                forwarded[headers["pcp-dead-letter-id"]] = (*place, record.value())
            # The operator has sent these again, so the other checks see them applied.
            hopeless += Counter(
                self.db.rows(
                    """select kafka_partition, kafka_offset, value from core.dead_letter
                       where topic = %s and error_class = 'TOO_SLOW' and key <> %s""",
                    self.topics[topic],
                    HOPELESS,
                )
            )
            for where, found in {"database": Counter(kept), "DLQ": Counter(forwarded.values())}.items():
                for message in (hopeless - found) + (found - hopeless):
                    yield f"{topic} {message} is in the {where} {found[message]} times"
