"""Potato, with one choice for each sentence. It imports by reading its data as it starts."""

import json
import subprocess
from contextlib import ExitStack

from tests.benchmarks.peer_tools import running

REQUIREMENT = "potato-annotation==2.12.1"
CONFIG = {
    "annotation_task_name": "Timed",
    "task_dir": ".",
    "output_annotation_dir": "labels",
    "data_files": ["data.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True, "users": []},
    "require_password": False,
    "annotation_schemes": [
        {
            "annotation_type": "radio",
            "name": "use",
            "description": "Use",
            "labels": ["MWE", "literal"],
            "sequential_key_binding": True,
        }
    ],
}


def measure(programs, folder, texts, screens):
    rows = (json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts))
    (folder / "data.jsonl").write_text("".join(rows))
    (folder / "config.yaml").write_text(json.dumps(CONFIG))
    start = [programs / "potato", "start", "config.yaml", "--host", "127.0.0.1", "-p"]
    figures = {}
    with ExitStack() as stack:
        with running.timing(figures, "import"):
            url = stack.enter_context(running.served(start, folder))
        page = stack.enter_context(running.browser_page())
        page.goto(url)
        page.locator("input[name=email]:visible").fill("bob")
        page.keyboard.press("Enter")
        figures |= running.time_screens(
            page,
            screens,
            choose="1",
            advance="ArrowRight",
            counts=lambda request: request.url.endswith(("/updateinstance", "/annotate")),
        )
    export = [
        "-m",
        "potato.export",
        "--config",
        "config.yaml",
        "--format",
        "jsonl",
        "--output",
        "out",
    ]
    with running.timing(figures, "export"):
        subprocess.run([programs / "python", *export], cwd=folder, check=True, capture_output=True)
    assert sum(path.read_text().count("MWE") for path in (folder / "out").iterdir()) >= screens
    return figures
