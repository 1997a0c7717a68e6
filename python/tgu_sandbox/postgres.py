"""A private PostgreSQL cluster in a temporary folder. It never touches a server that the user runs."""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psycopg

from tgu_bridge.db.programs import find_program
from tgu_bridge.errors import UserError
from tgu_sandbox.processes import LOOPBACK, free_port, stop_process, wait_until

SUPERUSER = "postgres"
CRON_DATABASE = "tgu"
EXTENSION_PACKAGES = {"pg_cron": "cron", "postgis": "postgis-3"}


def server_program(name: str) -> Path:
    """From the folder that POSTGRES_BINDIR names, or else from the newest server that is installed."""
    if chosen := os.environ.get("POSTGRES_BINDIR"):
        program = Path(chosen, name).absolute()
        if not program.exists():
            raise UserError(f"POSTGRES_BINDIR names {chosen}, which has no {name}")
        return program
    # Debian keeps server programs off the PATH, in a folder per major version.
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name), reverse=True)
    return find_program(name, "postgresql", os.pathsep.join([*map(str, folders), os.environ["PATH"]]))


def unprivileged() -> dict[str, Any]:
    """`subprocess` options for servers that refuse to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def hand_over(path: Path) -> None:
    """Give a file or folder to the account that `unprivileged` runs as."""
    if account := unprivileged():
        os.chown(path, account["user"], account["group"])


def require_extensions() -> None:
    command = [str(server_program("pg_config")), "--sharedir", "--version"]
    shared, version = subprocess.check_output(command, text=True).splitlines()
    major = version.split()[1].partition(".")[0]
    for extension, package in EXTENSION_PACKAGES.items():
        if not Path(shared, "extension", f"{extension}.control").exists():
            advice = f"On Debian or Ubuntu: sudo apt-get install postgresql-{major}-{package}"
            raise UserError(f"{extension} is not installed in {shared}. {advice}")


class Cluster:
    """Listens on loopback only. Every login role shares one random password."""

    def __init__(self, **settings: str) -> None:
        self.port = free_port()
        self.password = secrets.token_hex(12)
        self.settings = {
            "listen_addresses": LOOPBACK,
            "unix_socket_directories": "",
            "shared_preload_libraries": "pg_cron",
            "cron.database_name": CRON_DATABASE,
            "cron.use_background_workers": "on",
            "timezone": "UTC",
            "shared_buffers": "256MB",
            "max_connections": "200",
        } | settings
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        require_extensions()
        self.folder = Path(tempfile.mkdtemp(prefix="tgu-postgres-"))
        self.data = self.folder / "data"
        self.log = self.folder / "server.log"
        try:
            hand_over(self.folder)
            self.create_data()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.crash()
        shutil.rmtree(self.folder)

    def url(self, database: str = CRON_DATABASE, user: str = SUPERUSER) -> str:
        return f"postgresql://{user}:{self.password}@{LOOPBACK}:{self.port}/{database}"

    def create_data(self) -> None:
        password_file = self.folder / "password"
        password_file.write_text(self.password)
        hand_over(password_file)
        options = ["--no-sync", "--encoding=UTF8", "--locale=C.UTF-8", "--auth=scram-sha-256"]
        self.run("initdb", *options, f"--username={SUPERUSER}", f"--pwfile={password_file}", str(self.data))

    def run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [server_program(program), *arguments], cwd=self.folder, capture_output=True, text=True, **unprivileged()
        )
        if done.returncode:
            raise UserError(f"{program} failed: {done.stderr.strip()}")

    def start(self) -> None:
        options = [f"--{name}={value}" for name, value in self.settings.items()]
        with self.log.open("ab") as log:
            # A session of its own, so that Ctrl-C reaches the owner first and things stop in order.
            self.process = subprocess.Popen(
                [server_program("postgres"), "-D", self.data, "-p", str(self.port), *options],
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **unprivileged(),
            )
        wait_until(self.accepts_connections, "PostgreSQL to start")

    def accepts_connections(self) -> bool:
        if self.process is None or self.process.poll() is not None:
            raise UserError(f"PostgreSQL stopped: {self.log.read_text()[-500:]}")
        with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
            return True
        return False

    def crash(self) -> None:
        """Stop at once, with no checkpoint: the next start recovers from the write-ahead log."""
        if self.process is not None:
            stop_process(self.process, signal.SIGQUIT)
            self.process = None
