import json
from datetime import UTC, datetime

import numpy as np
import pytest
from sgp4.io import fix_checksum

from tgu_bridge.errors import UserError
from tgu_orbits import elements

ONE = fix_checksum("1 90001U 26001A   26060.50000000  .00000000  00000-0  10000-4 0  999")
TWO = fix_checksum("2 90001  98.3854 140.1824 0010000  90.0000 151.4058 14.43186463    1")
OMM = {
    "OBJECT_NAME": "OPTIC-1",
    "NORAD_CAT_ID": 90001,
    "EPOCH": "2026-03-01T12:00:00.000000",
    "MEAN_MOTION": 14.43186463,
    "ECCENTRICITY": 0.001,
    "INCLINATION": 98.3854,
    "RA_OF_ASC_NODE": 140.1824,
    "ARG_OF_PERICENTER": 90,
    "MEAN_ANOMALY": 151.4058,
    "BSTAR": 1e-5,
}
CSV = ",".join(OMM) + "\n" + ",".join(map(str, OMM.values())) + "\n"
XML = "".join(f"<{key}>{value}</{key}>" for key, value in OMM.items())
KVN = "CCSDS_OMM_VERS = 2.0\nCOMMENT a = b\n" + "".join(f"{key:20}= {value}\n" for key, value in OMM.items())
FORMS = {
    "kvn": KVN,
    "kvn with units, after an older message": KVN.replace("03-01", "02-01") + KVN.replace("98.3854", "98.3854 [deg]"),
    "tle": f"OPTIC-1   \n{ONE}\n{TWO}\n",
    "3le": f"0 OPTIC-1\n{ONE}\n{TWO}",
    "tle from windows": f"\ufeffOur fleet\r\n\r\nOPTIC-1\r\n  {ONE} \r\n\r\n{TWO}\r\n",
    "tle from a web page": f"OPTIC-1\n{ONE}\n{TWO}".replace(" ", "\xa0"),
    "tle without checksums": f"OPTIC-1\n{ONE[:-1]}\n{TWO[:-1]}",
    "json": json.dumps([OMM]),
    "json of strings": json.dumps({key.lower(): str(value) for key, value in OMM.items()}),
    "day of the year": json.dumps(OMM | {"EPOCH": "2026-060T12:00:00Z"}),
    "epoch with an offset": json.dumps(OMM | {"EPOCH": "2026-03-01 15:00+03:00"}),
    "csv": CSV,
    "csv from a spreadsheet": "Fleet;;\n\n" + CSV.replace(",", ";").replace(".", ",") + ";;;\n",
    "xml": f'<?xml version="1.0"?><ndm xmlns="urn:ccsds"><omm><body><segment>{XML}</segment></body></omm></ndm>',
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "elements"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return elements.read_elements(path)

    return read


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_spacecraft(read, form):
    (craft,), (bare,) = read(FORMS[form]), read(f"{ONE}\n{TWO}")
    assert (craft.norad_id, craft.name, bare.name) == (90001, "OPTIC-1", "90001")
    assert craft.epoch == datetime(2026, 3, 1, 12, tzinfo=UTC)
    later = craft.epoch.timestamp() + np.array([0, 300_000])
    assert craft.positions(later) == pytest.approx(bare.positions(later), abs=0.001)


def test_ids_may_have_more_than_five_digits(read):
    assert read("\n".join(fix_checksum(line.replace("90001", "E8493")) for line in (ONE, TWO)))[0].norad_id == 148493
    assert read(json.dumps(OMM | {"NORAD_CAT_ID": 799500001}))[0].norad_id == 799500001


def test_the_latest_set_of_a_spacecraft_counts(read):
    (craft,) = read(json.dumps([OMM, OMM | {"EPOCH": "2026-03-05T00:00:00"}, OMM]))
    assert craft.epoch.day == 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no elements found"),
        (f"A\n{ONE}\n", "line 3: expected line 2"),
        (f"{TWO}\n{ONE}", "line 1: expected line 1"),
        (f"{ONE}\n{TWO.replace('98.3', '97.3')}", "line 2: the checksum"),
        (f"{ONE}\n{TWO.replace('98.3', '9x.3')}", "line 2: the fields are not in the columns"),
        (f"{' '.join(ONE.split())}\n{TWO}", "line 1: .* lost its spaces"),
        (f"{ONE}\n{TWO}\n{ONE[:12]}\n{TWO[:12]}", "line 3: .* it is cut"),
        (f"{ONE}\n{fix_checksum(TWO.replace('90001', '90002'))}", "line 2: .*90002.*90001"),
        (CSV.replace("2026-03-01T12:00:00.000000", "01/03/2026"), "line 2: EPOCH is '01/03/2026'"),
        (CSV.replace("98.3854", ""), "line 2: INCLINATION is missing"),
        (CSV.replace("98.3854", "nan"), "line 2: INCLINATION is nan"),
        (json.dumps(OMM | {"MEAN_ELEMENT_THEORY": "DSST"}), "object 1: .*only SGP4"),
        (f"{fix_checksum(ONE[:62] + '4' + ONE[63:])}\n{TWO}", "line 1: .*SGP4-XP"),
        (json.dumps(OMM | {"EPHEMERIS_TYPE": 4}), "object 1: .*SGP4-XP"),
        (KVN + "EPHEMERIS_TYPE = 4", "the message at line 1: .*SGP4-XP"),
        (KVN + "BSTAR 0", "line 13: expected KEYWORD = value"),
        ("[\n{]", "line 2: not valid JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ("<ndm>\n<omm>", "not valid XML.*line 2"),
        (b"A\n\xff", "line 2: not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(read, content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


def test_a_file_past_a_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(elements, "MAX_MEBIBYTES", 1)
    monkeypatch.setattr(elements, "MAX_ELEMENT_SETS", 2)
    with pytest.raises(UserError, match="limit of 1 MiB"):
        read(" " * (2**20 + 1))
    with pytest.raises(UserError, match="limit of 2 element sets"):
        read(FORMS["tle"] * 3)
