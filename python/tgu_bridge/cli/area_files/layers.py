"""The features of a GIS file, read by GDAL."""

import os
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import shapely
from pyproj import CRS

from tgu_bridge.cli.area_files import kml
from tgu_bridge.cli.area_files.model import MAX_FEATURES, Feature, as_name, naming_field
from tgu_bridge.wire.text import shown

# A customer's file must not make GDAL open another file or a URL. GDAL reads the first setting as it is imported.
os.environ["OGR_SKIP"] = "OGR_VRT,GDALG,WFS,OAPIF,OGCAPI,HTTP,GML,ADBC,GPSBabel"

import pyogrio

pyogrio.set_gdal_config_options(
    {"GDAL_HTTP_PROXY": "none://none", "GDAL_HTTPS_PROXY": "none://none", "LIBKML_READ_GROUND_OVERLAY": False}
)

ZIPPED_SUFFIXES = (".shp", ".gpkg")
SUFFIXES = (*kml.SUFFIXES, *ZIPPED_SUFFIXES, ".zip")
HARMLESS_WARNINGS = ("Non closed ring", "winding order", "non conformant file")


@dataclass(frozen=True)
class Layer:
    source: str
    index: int
    name: str
    is_folder: bool  # KML's folders make up one drawing; the layers of other formats are separate data


def read_layers(path: Path, chosen: Collection[str], crs: CRS | None, name_field: str | None) -> list[Feature]:
    features: list[Feature] = []
    with _plainly_named(path) as file, _gdal_complaints():
        if file.suffix.lower() in kml.SUFFIXES:
            kml.check_coordinates(file)
        layers = [layer for source in _sources(file) for layer in _layers(source)]
        for layer in _choose(layers, chosen):
            features += _features(layer, crs, name_field, after=len(features))
    return features


@contextmanager
def _plainly_named(path: Path) -> Iterator[Path]:
    """pyogrio takes what stands before a `!` for an archive, so such a file is read through links."""
    path = path.absolute()
    if "!" not in str(path):
        yield path
        return
    with TemporaryDirectory() as folder:
        for part in path.parent.iterdir():
            if part.stem == path.stem:
                Path(folder, part.name.replace("!", "_")).symlink_to(part)
        yield Path(folder, path.name.replace("!", "_"))


@contextmanager
def _gdal_complaints() -> Iterator[None]:
    """GDAL only warns when it drops a shape that it cannot read, and the rest of the file is not the order."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            yield
        # pyogrio's are RuntimeErrors.
        except (RuntimeError, OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            cause = str(error).partition("; It might help")[0].partition(" Set SHAPE_RESTORE")[0]
            raise ValueError(f"cannot be read: {cause}") from None
    for warning in caught:
        if warning.category is RuntimeWarning and not any(text in str(warning.message) for text in HARMLESS_WARNINGS):
            raise ValueError(f"part of it cannot be read: {warning.message}")


def _sources(path: Path) -> list[str]:
    if path.suffix.lower() != ".zip":
        return [str(path)]
    with zipfile.ZipFile(path) as archive:
        members = [PurePosixPath(name) for name in sorted(archive.namelist())]
    # macOS adds a hidden twin of each file.
    wanted = [each for each in members if each.suffix.lower() in ZIPPED_SUFFIXES and not each.name.startswith(".")]
    if not wanted:
        raise ValueError(f"the archive holds no file that ends in {' or '.join(ZIPPED_SUFFIXES)}")
    return [f"/vsizip/{{{path}}}/{member}" for member in wanted]


def _layers(source: str) -> Iterator[Layer]:
    for index, (name, geometry_type) in enumerate(pyogrio.list_layers(source)):
        if geometry_type is not None:
            yield Layer(source, index, name, source.lower().endswith(kml.SUFFIXES))


def _choose(layers: list[Layer], chosen: Collection[str]) -> list[Layer]:
    names = ", ".join(shown(layer.name) for layer in layers[:20]) or "none"
    if missing := set(chosen) - {layer.name for layer in layers}:
        raise ValueError(f"there is no layer {shown(min(missing))}; its layers are {names}")
    if chosen:
        return [layer for layer in layers if layer.name in chosen]
    if len({layer.source if layer.is_folder else layer for layer in layers}) > 1:
        raise ValueError(f"it has several layers: choose among {names} with --layer")
    return layers


def _features(layer: Layer, crs: CRS | None, name_field: str | None, after: int) -> Iterator[Feature]:
    about, _, shapes, columns = pyogrio.raw.read(
        layer.source, layer=layer.index, force_2d=True, datetime_as_string=True, max_features=MAX_FEATURES + 1
    )
    if not len(shapes):
        return
    crs = crs or _stated_crs(about["crs"])
    naming = naming_field(about["fields"], name_field)
    names = columns[list(about["fields"]).index(naming)].tolist() if naming else [None] * len(shapes)
    for number, (wkb, name) in enumerate(zip(shapes, names, strict=True), after + 1):
        shape = shapely.from_wkb(wkb, on_invalid="fix")
        if shape is None and wkb is not None:
            raise ValueError(f"feature {number} has a shape that cannot be read")
        yield Feature(f"feature {number}", as_name(name), shape, crs)


def _stated_crs(definition: str | None) -> CRS:
    crs = CRS(definition) if definition else None
    if crs is None or not (crs.is_geographic or crs.is_projected) or crs.name.startswith("Undefined"):
        raise ValueError("it names no CRS on the Earth: give --crs, such as EPSG:4326 for longitude and latitude")
    return crs
