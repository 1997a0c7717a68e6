"""Contacts as JSON, CSV and a calendar, from a real pod."""

import csv
import io
from datetime import UTC, datetime

import pytest
import vobject

from support.system import shared_system

NAME = '=HYPERLINK("x"), Pléiades;\r\nEND:VEVENT'
FORMS = ("/api/contacts", "/api/contacts.csv", "/api/contacts.ics")


@pytest.fixture(scope="module")
def system(new_database, kafka):
    """400 spacecraft have plans at 01:00, 07:00 and 13:00, over A but for 2's second. 1's first is accepted."""
    with shared_system(new_database, kafka) as system:
        system.plan_by_hand(400)
        system.db.run("select test.decide(test.issue(), 'ACCEPTED')")
        system.db.run("update tgu.planned_plan set kpp_id = 'B' where plan_id = (test.plan_at('7h', '2')).plan_id")
        system.db.run("update tgu.spacecraft_snapshot set name = %s where spacecraft_id = '1'", NAME)
        system.environment |= {"PGTZ": "America/St_Johns"}
        system.pod("http")
        yield system


@pytest.fixture(scope="module")
def api(system):
    return system.client(system.pods[0])


def table(api, **query):
    return list(csv.DictReader(io.StringIO(api.get("/api/contacts.csv", params=query).content.decode("utf-8-sig"))))


def calendar(api, **query):
    return vobject.readOne(api.get("/api/contacts.ics", params=query).text, validate=True).contents.get("vevent", [])


def test_pages_the_table_and_the_calendar_hold_every_contact_in_one_order(system, api):
    first = api.get("/api/contacts?limit=1000").json()
    last = api.get("/api/contacts", params={"limit": 200, "after": first["next"]}).json()
    expected = system.db.column("select plan_id::text from tgu.contacts")

    assert (len(expected), last["next"]) == (1200, None)
    assert [contact["planId"] for contact in first["items"] + last["items"]] == expected
    assert [row["planId"] for row in table(api)] == expected
    assert [event.uid.value for event in calendar(api)] == expected


@pytest.mark.parametrize(
    ("query", "hours"),
    [
        ({"kppId": "B"}, [7]),
        ({"spacecraftId": "2", "kppId": "A"}, [1, 13]),
        ({"spacecraftId": "1", "from": "2026-03-01T01:09:00Z", "to": "2026-03-01T13:00:00Z"}, [1, 7]),
        ({"spacecraftId": "1", "from": "2026-03-01T13:10:00Z"}, []),
    ],
)
def test_each_form_takes_the_same_filters(api, query, hours):
    items = api.get("/api/contacts", params=query).json()["items"]

    assert [contact["contactStartTime"] for contact in items] == [f"2026-03-01T{hour:02}:00:00Z" for hour in hours]
    assert [row["contactEndTime"] for row in table(api, **query)] == [f"2026-03-01T{hour:02}:10:00Z" for hour in hours]
    assert [event.dtstart.value for event in calendar(api, **query)] == [
        datetime(2026, 3, 1, hour, tzinfo=UTC) for hour in hours
    ]


@pytest.mark.parametrize("path", [*FORMS, "/api/plans"])
@pytest.mark.parametrize("field", ["kppId", "spacecraftId"])
def test_a_mistyped_id_is_no_empty_list(api, path, field):
    reply = api.get(path, params={field: "SVALBRAD"})

    assert (reply.status_code, reply.json()["field"]) == (404, field)


def test_plans_are_filtered_by_station_and_spacecraft(api):
    def found(query):
        return [(plan["spacecraftId"], plan["kppId"]) for plan in api.get(f"/api/plans?{query}").json()["items"]]

    assert found("kppId=B") == [("2", "B")]
    assert found("spacecraftId=2") == [("2", "A"), ("2", "B"), ("2", "A")]


def test_a_name_stays_text_in_each_form(api):
    shown = NAME.replace("\r\n", r"\r\n")

    assert api.get("/api/contacts?spacecraftId=1").json()["items"][0]["spacecraftName"] == NAME
    assert table(api, spacecraftId=1)[0]["spacecraftName"] == f"'{shown}"
    assert [event.summary.value for event in calendar(api, spacecraftId=1)] == [f"{shown} (1) at A"] * 3


def test_an_event_keeps_its_uid_and_is_tentative_until_its_plan_is_accepted(system, api):
    [attempt] = system.attempts("3")
    before = calendar(api, spacecraftId=3)[0]

    system.db.run("select test.decide(%s, 'ACCEPTED')", attempt.attempt_id)

    after = calendar(api, spacecraftId=3)[0]
    assert before.uid.value == after.uid.value == str(attempt.plan_id)
    assert (before.status.value, after.status.value) == ("TENTATIVE", "CONFIRMED")
