"""What core.commit_durably costs. chaos/test_failover.py shows what it is for."""


def test_overlapping_durable_commits_make_no_multixact(db):
    def next_multixact():
        db.run("checkpoint")
        return db.value("select next_multixact_id::text from pg_control_checkpoint()")

    before, sessions = next_multixact(), [db.connect() for _ in range(4)]
    for session in sessions:
        session.execute("select core.commit_durably()")

    assert next_multixact() == before
