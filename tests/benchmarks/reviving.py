"""Runs a `workbench` command, and again whenever it dies.

Each run is a fork of a process that has done the imports, which would be most of a restart's time.
"""

import os
import signal
from importlib import import_module

import django
from django.db.migrations.loader import MigrationLoader

from workbench import cli


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "workbench.settings"
    django.setup()
    for module in ("workbench.urls", "workbench.wsgi", "workbench.core.jobs.broker", "waitress"):
        import_module(module)
    MigrationLoader(None)
    while child := os.fork():
        try:
            os.waitpid(child, 0)
        except KeyboardInterrupt:
            return os.kill(child, signal.SIGKILL)
    cli.main()


if __name__ == "__main__":
    main()
