import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.faults.disks import small_disk, tablespace_on
from tests.faults.lab import ON_POSTGRESQL, ON_REDIS, Lab, Redis
from tests.installation import installed

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def disk():
    with small_disk() as folder:
        (folder / "tmp").mkdir()
        yield folder


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    if own := ON_REDIS and Redis(tmp_path_factory.mktemp("redis")):
        own.start()
    yield own
    if own:
        own.kill()


@pytest.fixture(scope="module")
def server(disk, redis, tmp_path_factory):
    """The data folder, the temporary files and the database's tables are all on the small disk."""
    variables = {
        "BROKER_URL": redis.url if redis else "",
        "TMPDIR": str(disk / "tmp"),
        "PYTHONPATH": os.pathsep.join(map(str, (HERE / "hold", HERE.parent.parent))),
        "WORKBENCH_JOB_CHECK_SECONDS": "1",
        "WORKBENCH_TEST_GATE": str(tmp_path_factory.mktemp("lab") / "gate"),
    }
    with ExitStack() as stack:
        tablespace = ON_POSTGRESQL and stack.enter_context(tablespace_on(disk))
        installation = stack.enter_context(installed(disk / "home", **variables))
        if tablespace:
            installation.execute(
                f"ALTER DATABASE {installation.database} SET default_tablespace = {tablespace}"
            )
        yield installation


@pytest.fixture(scope="module")
def lab(server, disk, redis):
    return Lab(server, disk, redis)


@pytest.fixture(autouse=True)
def _show_the_log(lab):
    start = len(lab.installation.output)
    yield
    print(*lab.installation.output[start:], sep="")
