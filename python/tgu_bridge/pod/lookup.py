"""The LOOKUP job: asks Camunda's search about an attempt whose start or decision is in doubt."""

from collections.abc import Sequence
from typing import Any

from tgu_bridge.db.connection import Database, Row, as_jsonb
from tgu_bridge.errors import UserError
from tgu_bridge.pod.jobs import JobKind, Result
from tgu_bridge.services.camunda import Camunda
from tgu_bridge.wire.text import clean_text

SEARCHES_AT_ONCE = 8


def lookup_job(camunda: Camunda) -> JobKind:
    async def work(claim: Row) -> dict[str, Any]:
        """A tgu.lookup_result. An error is part of it, so that it shows beside the attempt."""
        result = {"key": claim.key, "lease": claim.lease, "attempt_id": claim.attempt_id}
        try:
            if instances := await camunda.instances_of(claim.attempt_id):
                first = instances[0]
                result["instance_keys"] = [instance.process_instance_key for instance in instances]
                result["instance_state"] = first.state
                if first.has_incident:
                    result["incident"] = "its message could not be read"
                    if found := await camunda.active_incident(first):
                        result["incident"] = f"{found.error_type} at {found.element_id}: {found.error_message}"
        except UserError as error:
            result["error"] = clean_text(str(error))
        return result

    async def store(database: Database, results: Sequence[Result]) -> None:
        await database.call_with_retry("tgu.store_lookups", as_jsonb([result for _, result in results]))

    return JobKind("LOOKUP", "tgu.claim_lookups", SEARCHES_AT_ONCE, work, store)
