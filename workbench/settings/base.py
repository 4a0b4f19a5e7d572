"""The data folder, and what every process needs."""

import gc
import os

import environ

from workbench.home import data_folder, secret_key

env = environ.Env()
# Start-up and imports make objects by the million and few cycles, so frequent collections only cost time.
gc.set_threshold(100_000)
# Torch's threads otherwise spin for milliseconds, which slows training tenfold when a core is busy.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")

HOME = data_folder()
SECRET_KEY = env.str("WORKBENCH_SECRET_KEY", "") or secret_key(HOME)
DEBUG = False

USE_I18N = False
TIME_ZONE = env.str("WORKBENCH_TIME_ZONE", "UTC")

# How many of a tagger's latest versions are kept, besides the active one and the one before it.
MODEL_VERSIONS_KEPT = env.int("WORKBENCH_MODEL_VERSIONS_KEPT", 10)
