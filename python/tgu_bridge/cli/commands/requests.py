"""`tgu requests`: imaging requests from the files that customers send."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import UUID, uuid5

import click
import psycopg
import shapely

from tgu_bridge.cli.area_files.reading import Area, read_areas
from tgu_bridge.cli.terminal import plain_table, print_line
from tgu_bridge.db.connection import Row, as_jsonb
from tgu_bridge.db.session import Session, in_session
from tgu_bridge.settings import load
from tgu_bridge.wire.files import blame
from tgu_bridge.wire.settings import WireSettings
from tgu_bridge.wire.text import clean_text
from tgu_bridge.wire.times import read_time

BATCH_REQUESTS = 200
BATCH_BYTES = 4 * 2**20
MAX_BUFFER_KM = 1000


class Number(click.FloatRange):
    """click's range lets NaN through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if not abs(number) < float("inf"):
            self.fail(f"{value} is not a number.", param, ctx)
        return number

    def _describe_range(self) -> str:
        return "" if self.min is None else super()._describe_range()


@click.group("requests")
def command() -> None:
    """Imaging requests, in the database at TGU_DATABASE_URL."""


@command.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--survey-type", required=True, metavar="TYPE", help="OPTICS, or RSA for radar.")
@click.option("--from", "begins", metavar="TIME", help="When the window begins, in ISO 8601.  [default: now]")
@click.option("--to", "ends", required=True, metavar="TIME", help="When the window ends.")
@click.option("--each", is_flag=True, help="Make a request for each feature, with its name, instead of one for all.")
@click.option("--dry-run", is_flag=True, help="Show each request's size and place, and create none.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option(
    "--buffer-km", type=Number(0.001, MAX_BUFFER_KM), metavar="KM", help="The reach around each point and line."
)
@click.option("--layer", "layers", multiple=True, metavar="NAME", help="Only this layer or KML folder; repeatable.")
@click.option("--crs", metavar="CRS", help="Such as EPSG:32637, if the file names none or a wrong one.")
@click.option("--name-field", metavar="FIELD", help="The field that names a feature.  [default: name, title, id…]")
@click.option("--name", help="The request's name; with --each, what every name starts with.  [default: the file's]")
@click.option("--id", "import_id", type=click.UUID, help="Makes the command safe to repeat. It needs --from.")
@click.option("--customer", help="Who ordered it.")
@click.option("--reference", help="The customer's own number for the order.")
@click.option("--use-archive", is_flag=True, help="Also count stored routes within the window.")
@click.option("--importance", type=Number(), metavar="N", help="The weight on the priority map.")
@click.option("--coverage-required-percent", type=Number(), metavar="N", help="How much completes a request.")
@click.option("--resolution", type=Number(), metavar="METRES", help="The coarsest that will do.")
@click.option("--max-roll-angle", type=Number(), metavar="DEGREES", help="Off nadir, to either side.")
@click.option("--min-sun-angle", type=Number(), metavar="DEGREES", help="Optical: the sun's least elevation.")
@click.option("--max-cloud-cover", type=Number(), metavar="PERCENT", help="Optical: the most cloud.")
@click.option("--polarisation", "--polarization", metavar="CHANNELS", help="Radar: such as VV+VH.")
@click.option("--interferometry", is_flag=True, help="Radar: only interferometric routes.")
def import_file(
    file: Path,
    begins: str | None,
    ends: str,
    each: bool,
    dry_run: bool,
    as_json: bool,
    buffer_km: float | None,
    layers: tuple[str, ...],
    crs: str | None,
    name_field: str | None,
    name: str | None,
    import_id: UUID | None,
    **terms: object,
) -> None:
    """Order imaging of the areas in FILE: all of them, or none if one is refused. Connect as tgu_operator.

    FILE is KML, KMZ, a shapefile (also zipped), GeoPackage, GeoJSON or a CSV of points, in any CRS.
    A time without a zone is in TGU_WIRE_TIMEZONE.
    """
    if import_id and not begins:
        raise click.UsageError("--id needs --from, so that a repeat has the same window")
    terms = {key: clean_text(value) if isinstance(value, str) else value for key, value in terms.items()}
    terms |= {"begins_at": _time("--from", begins) if begins else datetime.now(UTC), "ends_at": _time("--to", ends)}

    areas = read_areas(file, chosen_layers=layers, crs=crs, name_field=name_field, buffer_km=buffer_km)
    for area in areas:
        if not area.polygons:
            reason = "is a label" if area.feature.shape else "has no shape"
            click.echo(f"Left out: {area.feature.label} {reason}.", err=True)
    orders = list(_one_each(areas, name, file, import_id)) if each else [_one_for_all(areas, name, file, import_id)]

    async def create(session: Session) -> list[Row]:
        created: list[Row] = []
        async with session.connection():
            for batch in _batches(orders):
                created += await session.call("imaging.import_requests", as_jsonb(batch), as_jsonb(terms))
            if dry_run:
                raise psycopg.Rollback
        return created

    (_print_json if as_json else _print_table)(in_session(create), dry_run)


def _time(option: str, text: str) -> datetime:
    with blame(option):
        return read_time(text, load(WireSettings).wire_timezone, years=range(1900, 10_000))


def _one_for_all(areas: Sequence[Area], name: str | None, file: Path, import_id: UUID | None) -> dict[str, Any]:
    """Features without polygons keep their place, so that a refusal counts features as the file does."""
    features = ",".join(
        f'{{"type":"Feature","properties":{json.dumps({"name": area.feature.name})},"geometry":{_geojson(area)}}}'
        for area in areas
    )
    collection = f'{{"type":"FeatureCollection","features":[{features}]}}'
    return {"id": import_id, "name": clean_text(name or file.stem), "area": collection}


def _one_each(areas: Sequence[Area], name: str | None, file: Path, import_id: UUID | None) -> Iterator[dict[str, Any]]:
    for number, area in enumerate(areas, 1):
        if area.polygons:
            own_name = area.feature.name or (str(number) if name else f"{file.stem} {number}")
            yield {
                "label": area.feature.label,
                "id": import_id and uuid5(import_id, str(number)),
                "name": clean_text(f"{name} {own_name}" if name else own_name),
                "area": _geojson(area),
            }


def _geojson(area: Area) -> str:
    return shapely.to_geojson(shapely.MultiPolygon(area.polygons))


def _batches(orders: Sequence[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    """Each small enough to end well within a statement's time limit."""
    batch: list[dict[str, Any]] = []
    size = 0
    for order in orders:
        if batch and (len(batch) == BATCH_REQUESTS or size + len(order["area"]) > BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(order)
        size += len(order["area"])
    yield batch


def _print_json(requests: Sequence[Row], dry_run: bool) -> None:
    described = [
        {
            "id": None if dry_run else str(request.request_id),
            "name": request.name,
            "status": request.status,
            "areaKm2": request.area_km2,
            "bbox": request.extent,
        }
        for request in requests
    ]
    click.echo(json.dumps(described, indent=2))


def _print_table(requests: Sequence[Row], dry_run: bool) -> None:
    headers, rows = ("Id", "Status", "km²", "Latitudes", "Longitudes", "Name"), []
    for request in requests:
        west, south, east, north = request.extent
        size = f"{request.area_km2:,.1f}" if request.area_km2 >= 10 else f"{request.area_km2:.3g}"
        place = _span(south, north, "NS"), _span(west, east, "EW")
        rows.append((str(request.request_id), request.status, size, *place, request.name or ""))
    first = 1 if dry_run else 0  # a dry run's ids were rolled back
    click.echo(plain_table(headers[first:], [row[first:] for row in rows], numeric=["km²"]))
    count = f"{len(requests):,} request{'s' * (len(requests) != 1)}"
    print_line(f"A dry run: {count} would be imported." if dry_run else f"Imported {count}.")


def _span(least: float, most: float, sides: str) -> str:
    return " to ".join(f"{abs(degrees):.3f}°{sides[degrees < 0]}" for degrees in (least, most))
