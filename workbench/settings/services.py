"""The database, the broker, stored files, downloads and logs."""

from typing import Any

from django.conf import global_settings

from workbench.settings.base import HOME, env

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "workbench.sqlite3",
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
        "PRAGMA cache_size=-32000; PRAGMA wal_autocheckpoint=4000",
    },
    # A file, so that the threads of a test share it.
    "TEST": {"NAME": HOME / "test.sqlite3"},
}
DATABASES: dict[str, Any] = {
    "default": env.db_url("DATABASE_URL") if env.str("DATABASE_URL", "") else SQLITE
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if "postgresql" in DATABASES["default"]["ENGINE"]:
    # Compiling a page's query takes PostgreSQL longer than running it.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("options", "-c jit=off")
    DATABASES["default"]["OPTIONS"].setdefault("connect_timeout", 10)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_FILE = HOME / "broker.sqlite3"
BROKER_URL = env.str("BROKER_URL", "") or f"sqla+sqlite:///{BROKER_FILE}"
# A running job that has been silent for this many seconds has lost its worker.
JOB_SILENCE_SECONDS = env.float("WORKBENCH_JOB_SILENCE_SECONDS", 60)
# How often workers report, and lost jobs and messages are looked for.
JOB_CHECK_SECONDS = env.float("WORKBENCH_JOB_CHECK_SECONDS", JOB_SILENCE_SECONDS / 4)

# The address from which X-Forwarded-For is believed, once the site has a public URL.
TRUSTED_PROXY = env.str("WORKBENCH_TRUSTED_PROXY", "") or "127.0.0.1"

# Where the catalogue downloads from. A mirror will do, and an empty value turns downloads off.
WIKIMEDIA_URL = env.str("WORKBENCH_WIKIMEDIA_URL", "https://dumps.wikimedia.org")
GITHUB_FILES_URL = env.str("WORKBENCH_GITHUB_FILES_URL", "https://raw.githubusercontent.com")
# An email or web address for the User-Agent of downloads, as Wikimedia asks.
CONTACT = env.str("WORKBENCH_CONTACT", "")

MEDIA_ROOT = HOME / "files"
STORAGES: dict[str, Any] = {
    **global_settings.STORAGES,
    "default": {"BACKEND": "workbench.core.storage.Disk"},
}
if bucket := env.str("WORKBENCH_S3_BUCKET", ""):
    bucket, _, prefix = bucket.removeprefix("s3://").partition("/")
    STORAGES["default"] = {
        "BACKEND": "workbench.core.s3.Bucket",
        "OPTIONS": {"bucket_name": bucket, "location": prefix.strip("/")},
    }
# How much a worker keeps of the model files that it has fetched from S3.
MODEL_CACHE_BYTES = env.int("WORKBENCH_MODEL_CACHE_BYTES", 4 * 2**30)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "workbench.core.logs.Formatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Ours alone: the libraries' chatter can hold keys and signed addresses.
        "workbench": {"level": env.str("WORKBENCH_LOG_LEVEL", "").upper() or "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
