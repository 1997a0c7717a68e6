"""A feature of a file, and which of its fields names it."""

from collections.abc import Iterable
from dataclasses import dataclass

from pyproj import CRS
from shapely import Geometry

from tgu_bridge.wire.files import field_name
from tgu_bridge.wire.text import shown

WGS84 = CRS("EPSG:4326")
MAX_FEATURES = 100_000
NAME_FIELDS = ("name", "title", "label", "sitename", "site", "название", "наименование", "имя", "id")


@dataclass(frozen=True)
class Feature:
    place: str  # where it stands in the file: "line 3" or "feature 3"
    name: str | None
    shape: Geometry | None
    crs: CRS

    @property
    def label(self) -> str:
        return f"{self.place} ({shown(self.name)})" if self.name else self.place


def naming_field(fields: Iterable[str], wanted: str | None) -> str | None:
    known = {field_name(field): field for field in fields}
    if wanted is None:
        return next((known[name] for name in NAME_FIELDS if name in known), None)
    if field_name(wanted) not in known:
        raise ValueError(f"there is no field {shown(wanted)}, only {', '.join(map(shown, known.values())) or 'shapes'}")
    return known[field_name(wanted)]
