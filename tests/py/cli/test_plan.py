"""`tgu plan` on files."""

import json

import pytest
from click.testing import CliRunner

from tgu_bridge.cli import main

NOW = "--now=2025-03-12T00:00:00Z"
PLANS = [{"startTime": "2025-03-12T04:00:00Z", "endTime": "2025-03-12T12:00:00Z", "kppId": "Troll"}]


def payload(station="Troll", fields=("stationId", "startTime", "endTime"), hours=(4, 5, 12)):
    rows = [(station, f"2025-03-12T{hour:02}:00:00", f"2025-03-12T{hour:02}:10:00") for hour in hours]
    return json.dumps([dict(zip(fields, row, strict=True)) for row in rows])


def plan(*arguments, body=None, **env):
    return CliRunner().invoke(main, ["plan", "-", *arguments], input=body or payload(hours=(4, 12)), env=env)


def test_a_file_gives_its_plans_as_json(tmp_path):
    (tmp_path / "passes.json").write_text(payload(hours=(4, 12)))
    result = CliRunner().invoke(main, ["plan", str(tmp_path / "passes.json"), NOW, "--json"])
    assert json.loads(result.stdout) == PLANS


def test_the_table_shows_each_plan_and_how_far_it_is_outside_the_band():
    lines = [" ".join(line.split()) for line in plan(NOW).stdout.splitlines()]
    assert "1 2025-03-12 04:00:00 2025-03-12 12:00:00 8:00:00 Troll +1:00:00" in lines
    assert lines[-1] == "1 plan, 1 outside 6:00:00 ± 1:00:00."


def test_target_and_delta_change_the_chain():
    result = plan(NOW, "--json", "--target-minutes=60", "--delta-minutes=0", body=payload())
    assert [p["startTime"][11:16] for p in json.loads(result.stdout)] == ["04:00", "05:00"]


def test_the_zone_and_the_field_names_come_from_the_environment():
    names = {f"TGU_BALLISTICS_{name.upper()}_FIELD": name for name in ("station", "start", "end")}
    body = payload(fields=names.values(), hours=(7, 15))
    result = plan("--now=2025-03-12 06:00", "--json", body=body, TGU_WIRE_TIMEZONE="Europe/Moscow", **names)
    assert json.loads(result.stdout) == PLANS


def test_explain_gives_a_reason_for_each_pass():
    body = payload(hours=(0, 4, 5, 10))
    document = json.loads(plan(NOW, "--explain", "--json", body=body).stdout)
    assert [p["verdict"] for p in document["passes"]] == ["past", "startsPlan", "notChosen", "endsChain"]
    assert len(document["plans"]) == 1
    table = plan(NOW, "--explain", body=body).stdout
    assert all(reason in table for reason in ("started in the past", "starts plan 1", "ends the last plan"))


@pytest.mark.parametrize(("station", "cell"), [("[/b]:ok:", "[/b]:ok:"), ("a\x1b[2J", r"a\x1b[2J")])
def test_a_station_name_is_shown_as_text(station, cell):
    assert plan(NOW, "--explain", body=payload(station, hours=(4, 10))).stdout.count(cell) == 3


def test_old_passes_suggest_a_now_that_works():
    result = plan("--json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, [])
    assert "every pass started in the past" in result.stderr
    assert json.loads(plan("--json", *result.stderr.split()[-2:]).stdout) == PLANS


@pytest.mark.parametrize(("body", "cause"), [("[]", "there are no passes"), (payload(hours=(4, 5)), "5:00:00 apart")])
def test_an_empty_chain_comes_with_its_cause(body, cause):
    assert cause in plan(NOW, body=body).stderr


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (["--now=tomorrow"], {}, "--now: 'tomorrow' is not a time"),
        (["--target-minutes=60"], {}, "--delta-minutes (60) must be less than --target-minutes (60)"),
        ([], {"body": "[{"}, "not valid JSON"),
        ([], {"TGU_WIRE_TIMEZONE": "Mars/Olympus"}, "TGU_WIRE_TIMEZONE: invalid timezone"),
        ([], {"TGU_WIRE_TIMEZONE": "Europe"}, "TGU_WIRE_TIMEZONE: invalid timezone"),
    ],
)
def test_bad_input_ends_with_one_line_that_names_the_cause(arguments, options, cause):
    result = plan(*arguments, **options)
    assert result.exit_code == 1
    assert result.stderr.startswith(f"Error: {cause}")
    assert result.stderr.count("\n") == 1
