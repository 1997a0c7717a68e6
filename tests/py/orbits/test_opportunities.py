import json
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
import shapely
from click.testing import CliRunner

from tgu_orbits import opportunities
from tgu_orbits.areas import parse_area
from tgu_orbits.cli import main
from tgu_orbits.opportunities import Forecaster, Search
from tgu_orbits.outlines import Outlines, on_ground
from tgu_orbits.sensors import Sensor
from tgu_orbits.spacecraft import Spacecraft, mean_orbit
from tgu_sandbox.constellation import EPOCH, constellation
from tgu_sandbox.swaths import swath

FLEET = constellation(4)
RADARS = [Sensor(craft.norad_id, "RSA", 30, 40) for craft in FLEET]
MUNICH = Search(shapely.box(11, 48, 12, 49), EPOCH, EPOCH + timedelta(6))
WORLD = Search(parse_area("POLYGON((-180 -90, 180 -90, 180 90, -180 90, -180 -90))"), EPOCH, EPOCH + timedelta(2))


def find(search=MUNICH, sensors=RADARS, fleet=FLEET, **changes):
    return Forecaster(fleet, sensors).find([replace(search, **changes)])[0]


def test_an_optical_sensor_gets_those_in_daylight():
    cameras = [replace(sensor, survey_type="OPTICS") for sensor in RADARS[:2]]
    all_day = find(sensors=RADARS[:2])
    assert [] != find(sensors=cameras) == [each for each in all_day if each.sun_elevation > 0] != all_day
    assert find(sensors=cameras, min_sun_elevation=60) == []


def test_a_search_narrows_the_sensors():
    sensors = [replace(RADARS[0], resolution=10), replace(RADARS[3], resolution=1), RADARS[2]]
    assert {each.norad_id for each in find(sensors=sensors, resolution=3)} == {90003, 90004}
    assert find(survey_type="OPTICS") == []
    assert find(max_off_nadir=20) == find(sensors=[replace(sensor, max_off_nadir=20) for sensor in RADARS]) != []
    assert find(sensors=[replace(RADARS[0], min_off_nadir=25)], max_off_nadir=20) == []


@pytest.mark.parametrize(("left_km", "is_found"), [(0, True), (140, True), (-140, True), (170, False)])
def test_a_limit_on_the_roll_leaves_the_whole_swath(left_km, is_found):
    time, wide = EPOCH + timedelta(minutes=10), replace(RADARS[0], swath_km=290)
    ground = shapely.geometry.shape(swath(FLEET[0], time, time + timedelta(seconds=1), 1, left_km))
    search = Search(ground, EPOCH, EPOCH + timedelta(minutes=20), max_roll_angle=0)
    assert bool(find(search, [wide])) == is_found


def test_a_limit_on_the_roll_keeps_the_sensors_own_limits():
    wide = [replace(sensor, swath_km=290) for sensor in RADARS]
    assert find(sensors=wide, max_roll_angle=39) == find(sensors=wide) != []


def test_two_sensors_of_one_spacecraft_give_one_opportunity():
    both = find(sensors=[replace(RADARS[0], max_off_nadir=25), replace(RADARS[0], min_off_nadir=20)])
    assert [each[:3] for each in both] == [each[:3] for each in find(sensors=RADARS[:1])] != []


def test_a_limit_gives_the_first_ones_whole():
    assert find(limit=7) == find()[:7]
    [endless] = find(WORLD, limit=1)
    assert (endless.end - endless.start, endless.off_nadir) == (2 * 86_400, 0)


def test_a_result_depends_on_neither_its_neighbours_nor_the_window(monkeypatch):
    alone = find()
    later = replace(MUNICH, start=EPOCH + timedelta(2.3))
    monkeypatch.setattr(opportunities, "SPACECRAFT_DAYS_AT_ONCE", 12)
    apart = replace(MUNICH, start=EPOCH + timedelta(90), stop=EPOCH + timedelta(91))
    _, whole, part, _ = Forecaster(FLEET, RADARS).find([apart, MUNICH, later, WORLD])
    assert (whole, part) == (alone, [each for each in alone if each.start > later.start.timestamp()])


def test_a_decayed_spacecraft_has_no_more():
    angles = dict.fromkeys(["ascending_node", "perigee", "mean_anomaly"], 0)
    orbit = mean_orbit(EPOCH, revolutions_per_day=16, eccentricity=0, inclination=60, drag=0.005, **angles)
    [flight] = find(WORLD, fleet=[Spacecraft(90001, "falling", orbit)], stop=EPOCH + timedelta(40))
    assert 1 <= (flight.end - flight.start) / 86_400 < 30


def test_the_quick_distances_to_a_long_coast_are_those_to_every_vertex():
    chance = np.random.default_rng(1)
    turn = np.linspace(0, 2 * np.pi, 20_000, endpoint=False)
    radius = 5 + np.sin(7 * turn) + 0.3 * np.sin(61 * turn)
    coast = np.column_stack([radius * np.cos(turn), 40 + radius * np.sin(turn)])
    outlines, points = Outlines([shapely.Polygon(coast)]), on_ground(chance.uniform([-9, 31], [9, 49], (60, 2)))
    plain = np.linalg.norm(on_ground(coast)[:, :, None] - points[:, None], axis=0)
    assert abs(outlines.nearest(np.zeros(60, int), points)[0]) == pytest.approx(plain.min(axis=0), abs=0.1)
    assert outlines.farthest(np.zeros(60, int), points) == pytest.approx(plain.max(axis=0))


@pytest.fixture
def run(folder, monkeypatch):
    monkeypatch.chdir(folder)
    files = ["--elements=fleet.tle", "--sensors=sensors.csv", "--area=area.wkt"]
    return lambda *options: CliRunner().invoke(main, ["opportunities", *files, "--from=2026-03-01", *options])


def test_the_command_prints_json_or_a_table(run):
    listed = json.loads(run("--to=2026-03-04T03:00+03:00", "--json").stdout)
    assert {tuple(each) for each in listed} == {
        ("spacecraftId", "startTime", "endTime", "bestTime", "offNadir", "sunElevation", "reachablePercent")
    }
    assert {each["spacecraftId"] for each in listed} == {"90001", "90003"}
    assert [line[:20] for line in run("--to=2026-03-04").stdout.splitlines()[1:]] == [o["startTime"] for o in listed]
    assert {each["spacecraftId"] for each in json.loads(run("--survey-type=rsa", "--json").stdout)} == {"90003"}


def test_the_command_warns_of_what_it_cannot_answer_well(run, folder):
    (folder / "sensors.csv").write_text("noradId,surveyType,swathKm,maxOffNadir\n90001,OPTICS,20,30\n7,RSA,30,45")
    warnings = run("--from=2026-04-01").stderr
    assert "no elements: 7\n" in warnings
    assert "times will be off: 90001\n" in warnings
    assert "must end after it begins" in run("--to=2026-02-01").stderr
    (folder / "sensors.csv").write_text("noradId,surveyType,swathKm,maxOffNadir\n7,RSA,30,45")
    assert "no noradId of sensors.csv is in fleet.tle" in run().stderr
