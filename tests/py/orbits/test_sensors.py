import json

import pytest

from tgu_bridge.errors import UserError
from tgu_orbits.sensors import Sensor, read_sensors

HEADER = "noradId,surveyType,swathKm,maxOffNadir,minOffNadir,resolution\n"
RADAR = {"noradId": 148493, "surveyType": "RSA", "swathKm": 30.5, "maxOffNadir": 45, "minOffNadir": 20, "resolution": 1}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "sensors").write_text(text)
        return read_sensors(tmp_path / "sensors")

    return read


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "148493,RSA,30.5,45,20,1\n",
        HEADER + "E8493,sar,30.5,45°,20°,1\nTotal,,30.5,45,20,1\n",
        "Sensors\nNORAD ID;Survey type;Swath (km);Min off-nadir;Max off-nadir;Resolution (m)\n148493;RSA;30,5;20;45;1",
        json.dumps([RADAR, RADAR]),
    ],
)
def test_every_form_gives_the_same_sensor(read, text):
    assert read(text) == [Sensor(148493, "RSA", 30.5, 45, 20, 1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,RSA,30,45", "expected the columns noradId"),
        (HEADER + "1,LIDAR,30,45", "line 2: surveyType is 'LIDAR'"),
        (HEADER + '1,RSA,"1,200",45', "line 2: swathKm is 1,200, which can be read two ways"),
        (HEADER.replace(",", ";") + "1;RSA;30;45;;1.500\n2;RSA;30,5;45", "line 2: resolution is 1.500, which"),
        (HEADER + "1,RSA,30,", "line 2: maxOffNadir is missing"),
        (HEADER + "1,RSA,30,20,45", "line 2: minOffNadir is 45, which is not below"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)
