"""Health and metrics, which every pod serves whatever its roles."""

from functools import cache

from fastapi import Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tgu_bridge.db.compatibility import schema_problem
from tgu_bridge.http.gauges import DatabaseGauges
from tgu_bridge.http.problems import problem
from tgu_bridge.http.routing import MonitoringDb, new_router
from tgu_bridge.wire.models import WireModel

router = new_router("", "monitoring")
gauges_of = cache(DatabaseGauges)


class Health(WireModel):
    status: str = "UP"


@router.get("/health/live", response_model=Health)
async def live(request: Request) -> Response | Health:
    """Each of the pod's loops runs. An outage elsewhere is no reason to restart it."""
    if stopped := request.app.state.liveness.stopped_loops():
        return problem(503, f"these loops have stopped: {', '.join(stopped)}")
    return Health()


@router.get("/health/ready", response_model=Health)
async def ready(database: MonitoringDb) -> Response | Health:
    """The database answers, and its schema fits this bridge."""
    cause = await schema_problem(database)
    return problem(503, cause) if cause else Health()


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(database: MonitoringDb) -> Response:
    """This pod's counters, and the database's gauges while it answers."""
    gauges = await gauges_of(database).read()
    return Response(generate_latest() + generate_latest(gauges), media_type=CONTENT_TYPE_LATEST)
