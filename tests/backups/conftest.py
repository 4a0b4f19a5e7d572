import os

import pytest

from tests.installation import Installation

collect_ignore = [] if os.environ.get("DATABASE_URL") else ["test_moving.py"]


@pytest.fixture
def laptop(tmp_path, monkeypatch):
    """On SQLite, whichever database the tests have."""
    (tmp_path / "laptop").mkdir()
    with monkeypatch.context() as patch:
        for name in ("DATABASE_URL", "BROKER_URL"):
            patch.delenv(name, raising=False)
        return Installation(tmp_path / "laptop" / "home")
