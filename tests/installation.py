"""A real installation for a test or a benchmark: its own data folder, commands and server."""

import json
import os
import queue
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
import uuid
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

PASSWORD = "correct horse battery"
WORKBENCH = (sys.executable, "-P", "-m", "workbench")
# In the folder of an installation that was kept: the name of its database on PostgreSQL.
KEPT = "kept"


class Installation:
    """On PostgreSQL and Redis if DATABASE_URL and BROKER_URL are set, in a database of its own.

    With `copy_of` it starts as a copy of the installation that was kept in that folder.
    """

    def __init__(self, home, program=WORKBENCH, copy_of=None, **variables):
        self.home, self.program = home, program
        self.environment = os.environ | {"WORKBENCH_HOME": str(home)} | variables
        self.process = None
        self.port = 0
        self.output = []
        self.database = None
        if copy_of:
            shutil.copytree(copy_of, home)
        if os.environ.get("DATABASE_URL"):
            self.database = f"installation_{uuid.uuid4().hex}"
            template = (copy_of / KEPT).read_text() if copy_of else "DEFAULT"
            on_postgresql(f"CREATE DATABASE {self.database} TEMPLATE {template}")
            self.environment["DATABASE_URL"] = url_of(self.database)

    def call(self, *arguments, **options):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.environment,
            cwd=self.home.parent,
            capture_output=True,
            text=True,
            **options,
        )

    def run(self, *arguments):
        """A command's JSON."""
        finished = self.call(*arguments, "--json")
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    def python(self, code):
        """Runs code with the models imported, and gives what it prints."""
        finished = self.call("shell", "--verbosity", "0", "--command", code)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout.strip()

    def connect(self):
        """A connection to its database that commits each statement. Use it in a `with`."""
        if self.database:
            return _connect(self.environment["DATABASE_URL"])
        file = self.home / "workbench.sqlite3"
        return closing(sqlite3.connect(file, timeout=60, isolation_level=None))

    def query(self, statement):
        with self.connect() as connection:
            return connection.execute(statement).fetchall()

    def execute(self, statement):
        with self.connect() as connection:
            connection.execute(statement)

    def add_members(self, project, **roles):
        """Creates users, as in `add_members("Pilot", bob="annotator")`, who have PASSWORD."""
        self.python(
            "from django.contrib.auth.hashers import make_password\n"
            "from workbench.core.models import Role\n"
            f"password = make_password({PASSWORD!r})\n"
            f"for name, role in {roles!r}.items():\n"
            "    user, _ = User.objects.get_or_create(username=name, defaults={'password': password})\n"
            f"    project = Project.objects.get(name={project!r})\n"
            "    Member.objects.create(project=project, user=user, role=Role[role.upper()])"
        )

    def start(self, *options):
        """Starts `workbench serve`, on the same port if it has run before."""
        self.process = subprocess.Popen(
            [*self.program, "serve", "--port", str(self.port), *options],
            env=self.environment,
            cwd=self.home.parent,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        started = queue.Queue()
        threading.Thread(target=self._read, args=[self.process, started], daemon=True).start()
        self.url = started.get(timeout=120)
        assert self.url, "".join(self.output)
        self.port = urlsplit(self.url).port

    def _read(self, process, started):
        with process.stdout:
            for line in process.stdout:
                self.output.append(line)
                if address := re.search(r"running at (\S+)/", line):
                    started.put(address[1])
        started.put(None)

    def children(self):
        """The ids of the server's workers, by their queue, and of `beat`."""
        listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
        rows = map(str.split, listing.splitlines())
        return {row[-1]: int(row[0]) for row in rows if int(row[1]) == self.process.pid}

    def cpu_seconds(self):
        """The processor time so far of `web` and of each child. Linux only."""

        def used(pid):
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            return sum(map(int, fields[11:13])) / os.sysconf("SC_CLK_TCK")

        processes = {"web": self.process.pid} | self.children()
        return Counter({name: used(pid) for name, pid in processes.items()})

    def stop(self, signal_number=signal.SIGINT):
        self.process.send_signal(signal_number)
        return self.process.wait(timeout=30)

    def keep(self):
        """Leaves its database in place, to be copied."""
        (self.home / KEPT).write_text(self.database or "")
        self.database = None

    def close(self):
        if self.process and self.process.poll() is None:
            self.stop()
        if self.database:
            on_postgresql(f"DROP DATABASE {self.database} WITH (FORCE)")


@contextmanager
def installed(home, **options):
    installation = Installation(home, **options)
    try:
        yield installation
    finally:
        installation.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def url_of(database):
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=database).geturl()


def _connect(url):
    import psycopg

    return psycopg.connect(url, autocommit=True)


def on_postgresql(statement):
    with _connect(os.environ["DATABASE_URL"]) as connection:
        connection.execute(statement)
