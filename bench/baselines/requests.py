"""The original request service's matching: a transaction per candidate, which subtracts from one remaining geometry.

It is given what the original lacks: a GiST prefilter with an exact test, and WKB in place of WKT. It is spared what we
also do: true areas, sensor limits, and checking and keeping each passport.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from uuid import UUID

import asyncpg
import shapely

from bench.areas import WINDOW, Passport, request_id
from bench.baselines.queue import open_pool
from bench.lab import EMPTY, Db, Lab

SCHEMA = """
create extension postgis;
create table request_areas (id uuid primary key, area geometry not null);
create table requests (
  id uuid primary key, remaining_geometry bytea not null, geometry_area float8 not null, remaining_area float8 not null,
  begins_at timestamptz not null, ends_at timestamptz not null, status text not null default 'ACTIVE',
  match_count integer not null default 0, last_matched_at timestamptz, version bigint not null default 0
) with (fillfactor = 70);
alter table requests alter remaining_geometry set storage external;
create table request_route_matches (
  request_id uuid not null references requests, route_id text not null, original_intersection bytea,
  applied_intersection bytea, coverage_delta_percent float8 not null, primary key (request_id, route_id));
create table outbox_events (aggregate_id uuid primary key, status text not null default 'NEW');
"""
CANDIDATES = """select id from request_areas a join requests r using (id)
    where st_intersects(a.area, st_geomfromwkb($1)) and r.status in ('ACCEPTED', 'ACTIVE')
      and r.begins_at <= $3 and r.ends_at >= $2"""
LOCK = """select st_asbinary(a.area), r.remaining_geometry, r.geometry_area
    from requests r join request_areas a using (id)
    where id = $1 and r.status in ('ACCEPTED', 'ACTIVE')
      and not exists (select from request_route_matches m where m.request_id = $1 and m.route_id = $2)
    for update of r"""
CREDIT = """update requests
    set remaining_geometry = coalesce($2, remaining_geometry), remaining_area = $3, status = $4,
        match_count = match_count + 1, last_matched_at = now(), version = version + 1
    where id = $1"""


@asynccontextmanager
async def open_requests(lab: Lab, areas: Sequence[shapely.Polygon]) -> AsyncIterator[tuple[Db, asyncpg.Pool]]:
    async with lab.database(EMPTY) as db:
        await db.admin.execute(SCHEMA)
        await db.admin.execute(f"alter database {db.name} set jit = off")
        rows = [(request_id(number), area.wkb, area.area, area.area, *WINDOW) for number, area in enumerate(areas)]
        columns = ("id", "remaining_geometry", "geometry_area", "remaining_area", "begins_at", "ends_at")
        await db.admin.copy_records_to_table("requests", records=rows, columns=columns)
        await db.admin.execute(
            """insert into request_areas select id, st_geomfromwkb(remaining_geometry) from requests;
               create index on request_areas using gist (area)"""
        )
        async with open_pool(db) as pool:
            yield db, pool


async def match(connection: asyncpg.Connection, request: UUID, route_id: str, footprint: shapely.Geometry) -> None:
    async with connection.transaction():
        if not (row := await connection.fetchrow(LOCK, request, route_id)):
            return
        area, remaining = shapely.from_wkb(row[0]), shapely.from_wkb(row[1])
        original, applied = area.intersection(footprint), remaining.intersection(footprint)
        changed = applied.area > 0
        if changed:
            remaining = remaining.difference(footprint)
        status = "COMPLETED" if remaining.is_empty else "ACTIVE"
        await connection.execute(CREDIT, request, remaining.wkb if changed else None, remaining.area, status)
        recorded = (request, route_id, original.wkb, applied.wkb, 100 * applied.area / row[2])
        await connection.execute("insert into request_route_matches values ($1, $2, $3, $4, $5)", *recorded)
        if remaining.is_empty:
            await connection.execute("insert into outbox_events values ($1) on conflict do nothing", request)


async def apply_routes(pool: asyncpg.Pool, passports: Sequence[Passport], lanes: int) -> None:
    """A lane stands for a partition of the topic."""
    waiting = iter(passports)

    async def lane() -> None:
        async with pool.acquire() as connection:
            for route in waiting:
                footprint = shapely.from_wkt(route["footprint"])
                for (request,) in await connection.fetch(
                    CANDIDATES, footprint.wkb, route["begins_at"], route["ends_at"]
                ):
                    await match(connection, request, route["route_id"], footprint)

    await asyncio.gather(*(lane() for _ in range(lanes)))


async def covered(db: Db) -> float:
    return float(await db.admin.fetchval("select sum(geometry_area - remaining_area) from requests"))
