"""The services of docker/compose.yaml as processes on this computer, each with its own data folder.

Only addresses are changed. PostgreSQL is the server of DATABASE_URL.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

DOCKER = Path(__file__).parents[2] / "docker"
SECRETS = {
    "WORKBENCH_SECRET_KEY": "0123456789abcdef" * 4,
    "POSTGRES_PASSWORD": "postgres-secret",
    "REDIS_PASSWORD": "redis-secret",
}
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def configure(folder, variables):
    """Runs `docker compose config`, which needs no engine, with the example's .env filled in."""
    programs = (["docker", "compose"], ["docker-compose"])
    compose = next((p for p in programs if _succeeds(*p, "version")), None)
    if not compose:
        pytest.skip("Docker Compose is not installed.")
    shutil.copy(DOCKER / "compose.yaml", folder)
    lines = "".join(f"{name}={value}\n" for name, value in variables.items())
    (folder / ".env").write_text((DOCKER / "env.example").read_text() + lines)
    environment = {"PATH": PATH, "HOME": str(Path.home())}
    return subprocess.run(
        [*compose, "config"], cwd=folder, env=environment, capture_output=True, text=True
    )


@cache
def _succeeds(*command):
    return shutil.which(command[0]) and not subprocess.run(command, capture_output=True).returncode


def until(condition, explain=lambda: None):
    deadline = time.monotonic() + 180
    while not (answer := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.1)
    return answer


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Containers:
    def __init__(self, folder, database_url, **variables):
        configured = configure(folder, SECRETS | variables)
        assert configured.returncode == 0, configured.stderr
        self.services = yaml.safe_load(configured.stdout)["services"]
        self.folder, self.processes, self.port = folder, {}, _free_port()
        broker_port, database = _free_port(), urlsplit(database_url)
        self._arguments = {
            "0.0.0.0": "127.0.0.1",
            "8000": str(self.port),
            "6379": str(broker_port),
            "5432": str(database.port or 5432),
        }
        self._addresses = {
            "127.0.0.1:8000/": f"127.0.0.1:{self.port}/",
            "@redis:6379/": f"@127.0.0.1:{broker_port}/",
            "postgres://workbench:postgres-secret@postgres:5432/workbench": database_url,
        }

    def _local(self, text):
        for address, local in self._addresses.items():
            text = text.replace(address, local)
        return self._arguments.get(text, text)

    def _options(self, name, command):
        (home := self.folder / name).mkdir(exist_ok=True)
        given = {key: self._local(text) for key, text in self.services[name]["environment"].items()}
        machine = {"PATH": PATH, "WORKBENCH_HOME": str(home), "OMP_NUM_THREADS": "1"}
        return {"args": list(map(self._local, command)), "cwd": home, "env": machine | given}

    def start(self, name):
        options = self._options(name, self.services[name]["command"])
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(**options, stdout=log, stderr=log)

    def execute(self, name, *command, **variables):
        options = self._options(name, command)
        options["env"] |= variables
        return subprocess.run(**options, capture_output=True, text=True)

    def is_healthy(self, name):
        kind, *command = self.services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        return self.execute(name, *command).returncode == 0

    def wait_for(self, condition):
        def holds():
            assert all(p.poll() is None for p in self.processes.values()), self.logs()
            return condition()

        return until(holds, self.logs)

    def stop(self, name):
        self.processes[name].terminate()
        return self.processes.pop(name).wait(timeout=60)

    def logs(self, name="*"):
        return "".join(path.read_text() for path in self.folder.glob(f"{name}.log"))

    def close(self):
        for process in self.processes.values():
            process.kill()
            process.wait()
