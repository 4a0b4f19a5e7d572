"""Settings. What differs between installations comes from environment variables."""

from workbench.settings.accounts import *  # noqa: F403
from workbench.settings.base import *  # noqa: F403
from workbench.settings.services import *  # noqa: F403
from workbench.settings.web import *  # noqa: F403
