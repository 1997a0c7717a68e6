"""The run's first part: every kind of stall at once, while the spacecraft that none touches must miss no plan.

The clock moves on only when those have nothing left to do, so a slow machine makes this longer and no harder.
"""

import time
from contextlib import ExitStack
from datetime import timedelta

from chaos import stalls
from tgu_sandbox.ballistics import NSI

STEP = timedelta(hours=1)
STEPS = 5
STANDSTILL_SECONDS = 150
"""Longer than an issuer's longest pause and a lost pod's lease."""
SHORT_REPLIES = 3

UNFINISHED = """
    select spacecraft_id, work from (
      -- The pause before a reissue counts down, and so is no standstill.
      select p.spacecraft_id, concat_ws(' ', 'due plan', p.plan_id, 'waits for ' || i.waits_for,
        case when i.due_at > core.now() then i.due_at - core.now() end)
      from tgu.planned_plan p left join tgu.next_issue i using (plan_id), tgu.settings s
      where p.status = 'PLANNED' and p.contact_start between core.now() and core.now() + s.notification_before_start
      union all
      select spacecraft_id, concat_ws(' ', status, 'attempt', attempt_id, start_error)
      from tgu.plan_issue_attempt where is_open
      union all
      select c.spacecraft_id, 'its first chain' from tgu.spacecraft_snapshot c
      where not exists (select from tgu.planned_plan p where p.spacecraft_id = c.spacecraft_id)
    ) unfinished (spacecraft_id, work)
    where spacecraft_id <> all (%s)"""


def let_the_others_finish(db, touched):
    """Returns nothing; or, by spacecraft, the work that stands still instead."""
    seen, moved_at = set(), time.monotonic()
    while unfinished := set(db.rows(UNFINISHED, touched)):
        if unfinished != seen:
            seen, moved_at = unfinished, time.monotonic()
        elif time.monotonic() - moved_at > STANDSTILL_SECONDS:
            return dict(unfinished)
        time.sleep(0.5)
    return {}


def promised_cover(db, touched):
    """A spacecraft and a moment in the middle of each plan that falls due in the steps to come."""
    return db.rows(
        """select spacecraft_id, start_time + (end_time - start_time) / 2 as moment from tgu.planned_plan
           where status = 'PLANNED' and start_time > core.now() and spacecraft_id <> all (%s)
             and start_time + (end_time - start_time) / 2 < core.now() + %s + '90 minutes'""",
        touched,
        STEP * STEPS,
    )


def missed_plans(db, promised):
    accepted = db.rows("select spacecraft_id, start_time, end_time from tgu.planned_plan where status = 'ACCEPTED'")
    return [
        f"{spacecraft} has no accepted plan for {moment:%d %b %H:%M}"
        for spacecraft, moment in promised
        if not any(plan.spacecraft_id == spacecraft and plan.start_time <= moment < plan.end_time for plan in accepted)
    ]


def stall_everything(world):
    """Returns the spacecraft that were locked, the cover that the others were promised, and what they missed of it."""
    db = world.db
    with ExitStack() as faults:
        for change in stalls.FORGOTTEN:
            faults.enter_context(stalls.transaction_left_open(world, change))
        touched = list(world.locked)
        stuck = let_the_others_finish(db, touched)
        promised = promised_cover(db, touched)

        # A short reply must cost its own spacecraft nothing either. Half of a few passes cannot be told from all.
        best_seen = db.column(
            "select norad_id from tgu.spacecraft_visibility_snapshot where spacecraft_id = norad_id::text "
            "and spacecraft_id <> all (%s) order by windows_count desc limit %s",
            touched,
            SHORT_REPLIES,
        )
        for source in (NSI, *best_seen):
            faults.enter_context(stalls.reply_cut_short(world, source))
        faults.enter_context(stalls.slow_message(world))
        faults.enter_context(stalls.connections_stalled(world))

        for _ in range(STEPS):
            world.now = db.value("select sandbox.set_clock(core.now() + %s, p_running => true)", STEP)
            stuck |= let_the_others_finish(db, [*touched, *stuck])
        standstills = [f"{spacecraft} stood still: {work}" for spacecraft, work in stuck.items()]
        return touched, promised, standstills + missed_plans(db, promised)
