"""A sync that meets a spacecraft which an open transaction has locked."""

import json

ACTIVE = "select spacecraft_id from tgu.spacecraft_snapshot where active order by 1"


def sync(db, *norad_ids):
    listed = [{"norad_id": number, "nsi_id": str(place)} for place, number in enumerate(norad_ids) if number]
    db.run("select test.sync_list(%s)", json.dumps(listed))


def test_the_rest_of_the_list_is_applied_and_the_locked_spacecraft_follows(db):
    db.run("select test.planned_fleet(1, 2, 3); set lock_timeout = '5s'")
    forgotten = db.connect("tgu_operator")
    forgotten.execute("select tgu.hold_spacecraft('1', 'x')")

    sync(db, None, None, 3, 4)
    assert db.column(ACTIVE) == ["1", "3", "4"]
    assert db.value("select (test.job('REFRESH', '4')).status") == "PENDING"
    assert db.rows("select status, last_error from core.job where kind = 'SYNC'") == [("PENDING", None)]

    forgotten.rollback()
    sync(db, None, None, 3, 4)
    assert db.column(ACTIVE) == ["3", "4"]


def test_a_swap_of_numbers_is_not_lost_when_one_side_is_locked(db):
    db.run("select test.planned_fleet(1, 2)")
    sync(db, 1, 2)
    forgotten = db.connect("tgu_operator")
    forgotten.execute("select tgu.hold_spacecraft('1', 'x')")

    sync(db, 2, 1)
    forgotten.rollback()
    sync(db, 2, 1)

    assert db.value("select count(held_at) from tgu.spacecraft_planning_state") == 2
