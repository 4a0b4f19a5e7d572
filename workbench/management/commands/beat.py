from typing import Any

from workbench.management.service import ServiceCommand
from workbench.supervisor import BEAT


class Command(ServiceCommand):
    help = "Run the scheduler, for a server started with --no-workers. An installation needs one."

    def run(self, **options: Any) -> None:
        self.supervise([BEAT])
