"""Label Studio, with one choice for each sentence, on its default SQLite and with telemetry off."""

import secrets

import httpx

from tests.benchmarks.peer_tools import running
from tests.installation import PASSWORD

REQUIREMENT = "label-studio==1.23.2"
USER = "bob@example.org"
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
CONFIG = """<View><Text name="text" value="$text"/><Choices name="use" toName="text">
<Choice value="MWE"/><Choice value="literal"/></Choices></View>"""


def measure(programs, folder, texts, screens):
    token, figures = secrets.token_hex(20), {}
    start = [
        *(programs / "label-studio", "start", "--no-browser", "--enable-legacy-api-token"),
        *("--username", USER, "--password", PASSWORD, "--user-token", token),
        *("--internal-host", "127.0.0.1", "--port"),
    ]
    with (
        running.served(start, folder, LABEL_STUDIO_BASE_DATA_DIR=str(folder), **QUIET) as url,
        httpx.Client(
            base_url=f"{url}/api/projects/",
            headers={"Authorization": f"Token {token}"},
            timeout=None,
            trust_env=False,
        ) as api,
    ):
        api.post("", json={"title": "Timed", "label_config": CONFIG}).raise_for_status()
        with running.timing(figures, "import"):
            api.post("1/import", json=[{"text": text} for text in texts]).raise_for_status()
        figures |= _time_labelling(url, screens)
        with running.timing(figures, "export"):
            tasks = api.get("1/export", params={"exportType": "JSON", "download_all_tasks": True})
    assert sum(bool(task["annotations"]) for task in tasks.json()) == screens
    return figures


def _time_labelling(url, screens):
    with running.browser_page() as page:
        page.goto(f"{url}/user/login/")
        page.locator("input[name=email]").fill(USER)
        page.locator("input[name=password]").fill(PASSWORD)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.goto(f"{url}/projects/1/data?labeling=1")
        return running.time_screens(
            page,
            screens,
            choose="1",
            advance="Control+Enter",
            counts=lambda request: request.method == "POST" and "/api/" in request.url,
        )
