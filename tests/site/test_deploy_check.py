import os
import subprocess

from tests.installation import WORKBENCH


def test_djangos_deployment_check_is_clean_behind_a_proxy(tmp_path):
    variables = {"WORKBENCH_HOME": str(tmp_path), "WORKBENCH_PUBLIC_URL": "https://mwe.example.org"}
    environment = os.environ | variables | {"DJANGO_SETTINGS_MODULE": "workbench.settings"}
    checked = subprocess.run(
        [*WORKBENCH, "check", "--deploy"], env=environment, capture_output=True, text=True
    )
    assert "no issues (0 silenced)" in checked.stdout, checked.stderr
