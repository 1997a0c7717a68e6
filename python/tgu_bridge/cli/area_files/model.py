"""A feature of a file, and what every format needs to make one."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from pyproj import CRS
from pyproj.exceptions import CRSError
from shapely import Geometry

from tgu_bridge.wire.files import field_name
from tgu_bridge.wire.text import clean_text, shown

WGS84 = CRS("EPSG:4326")
MAX_FEATURES = 100_000
MAX_MEBIBYTES = 64  # of a text file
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


@cache
def read_crs(text: str) -> CRS:
    try:
        crs = CRS(text)
    except CRSError:
        raise ValueError(f"{shown(text)} is not a known CRS, such as EPSG:32637") from None
    if not (crs.is_geographic or crs.is_projected):
        raise ValueError(f"the CRS {shown(crs.name)} is neither a map projection nor longitude and latitude")
    return crs


def as_name(value: object) -> str | None:
    """A column of whole numbers comes as floats if it has gaps, with NaN in them."""
    if isinstance(value, float):
        value = None if value != value else f"{value:.15g}"
    return None if value is None else clean_text(str(value)).strip() or None


def naming_field(fields: Iterable[str], wanted: str | None) -> str | None:
    known = {field_name(field): field for field in fields}
    if wanted is None:
        return next((known[name] for name in NAME_FIELDS if name in known), None)
    if field_name(wanted) not in known:
        raise ValueError(f"there is no field {shown(wanted)}, only {', '.join(map(shown, known.values())) or 'shapes'}")
    return known[field_name(wanted)]
