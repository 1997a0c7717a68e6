import pytest
from sgp4.exporter import export_tle

from tgu_sandbox.constellation import constellation


@pytest.fixture
def folder(tmp_path):
    """What a team starts from: three spacecraft, a station, two sensors and an area."""
    lines = [line for craft in constellation(3) for line in (craft.name, *export_tle(numbered(craft)))]
    (tmp_path / "fleet.tle").write_text("\n".join(lines))
    (tmp_path / "stations.csv").write_text("id,lat,lon\nMATERA,40.65,16.70\n")
    (tmp_path / "sensors.csv").write_text("noradId,surveyType,swathKm,maxOffNadir\n90001,OPTICS,20,30\n90003,RSA,30,45")
    (tmp_path / "area.wkt").write_text("POLYGON((11 48, 12 48, 12 49, 11 49, 11 48))")
    return tmp_path


def numbered(craft):
    craft.orbit.satnum_str = str(craft.norad_id)
    return craft.orbit
