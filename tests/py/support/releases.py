"""Databases as each release left them."""

import secrets
from contextlib import ExitStack, contextmanager

import psycopg

from support.checkout import REPOSITORY, ROOT
from support.database import Database
from support.system import System
from tgu_bridge.db.sqitch import run_sqitch
from tgu_sandbox.schema import OWNER, allow_logins, create_database, install_clock

FILLS = {
    fill.stem: fill
    for fill in sorted(ROOT.glob("tests/py/release/fills/*.sql"), key=lambda path: [*map(int, path.stem.split("."))])
}


def tag_of(release):
    """The release that is being prepared has a fill before it has a tag."""
    return f"@v{release}" if f"@v{release}" in REPOSITORY.tags else "@HEAD"


def sqitch(checkout, db, *arguments):
    done = run_sqitch(db.url(OWNER), *arguments, "--chdir", str(checkout.path), capture=True)
    assert done.returncode == 0, done.stdout[-500:] + done.stderr
    return db


class Databases(ExitStack):
    """Tests copy databases, to save deployments."""

    def __init__(self, cluster):
        super().__init__()
        self.cluster = cluster
        self.admin = self.enter_context(psycopg.connect(cluster.url("postgres"), autocommit=True))
        self.filled = {}
        self.upgraded = {}

    def new(self, template=None):
        name = f"release_{secrets.token_hex(4)}"
        if template:
            template.connection.close()
            self.admin.execute(f"create database {name} template {template.name} owner {OWNER} strategy file_copy")
        else:
            create_database(self.cluster, name)
        self.callback(self.admin.execute, f"drop database {name} with (force)")
        return self.enter_context(Database(self.cluster, name))

    def filled_at(self, release):
        """A database that has been through every release up to this one, and has had the fill of each."""
        if release not in self.filled:
            earlier = list(FILLS)[: list(FILLS).index(release)]
            db = self.filled_at(earlier[-1]) if earlier else self.new()
            sqitch(REPOSITORY, db, "deploy", "--no-verify", "--to", tag_of(release))
            db.run(FILLS[release].read_text())
            self.filled[release] = db
        return self.new(self.filled[release])

    def upgraded_from(self, release):
        if release not in self.upgraded:
            self.upgraded[release] = sqitch(REPOSITORY, self.filled_at(release), "deploy", "--no-verify")
            allow_logins(self.cluster)
        return self.new(self.upgraded[release])


@contextmanager
def upgraded_system(databases, kafka):
    """Around a database from 0.1.0, with the clock standing at the time of its fill."""
    db = databases.upgraded_from("0.1.0")
    install_clock(db.url())
    with System(db, kafka) as system:
        db.run("select sandbox.set_clock(max(acted_at)) from core.operator_action")
        yield system
