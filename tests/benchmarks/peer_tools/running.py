"""What timing another annotation tool takes: its environment, its server, and its pages."""

import os
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
from playwright.sync_api import sync_playwright

from tests.browser.chromium import CHROMIUM

# The time of the first frame that shows a sentence's number.
SHOWN = "(number) => document.body?.innerText.includes(`[${number}] `) && Date.now()"
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def environment(folder, requirement):
    """The `bin` folder of a virtual environment that has the tool."""
    folder /= requirement.partition("==")[0]
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run(
            [folder / "bin/python", "-m", "pip", "install", "-q", requirement], check=True
        )
    return folder / "bin"


def numbered(texts):
    return [f"[{number}] {text}" for number, text in enumerate(texts)]


@contextmanager
def served(command, folder, **variables):
    """Runs the command with a free port as its last argument, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with (folder / "log").open("w") as log:
        options = {"cwd": folder, "env": os.environ | variables, "stdout": log, "stderr": log}
        process = subprocess.Popen([*command, str(port)], **options)
    try:
        while not _answers(url := f"http://127.0.0.1:{port}"):
            assert process.poll() is None, (folder / "log").read_text()[-3000:]
            time.sleep(0.05)
        yield url
    finally:
        process.terminate()
        process.wait()


def _answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False, verify=False)
    return None


@contextmanager
def browser_page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[ONLY_LOOPBACK])
        yield browser.new_page(viewport={"width": 1280, "height": 800})


def time_screens(page, screens, *, choose, advance, counts):
    """Medians in ms: from the key that advances to the next sentence, and of the requests that count."""
    requests, drawn, served = [], [], []
    page.on("requestfinished", lambda request: requests.append(request))
    page.wait_for_function(SHOWN, arg=0, timeout=120_000)
    for number in range(1, screens + 1):
        page.wait_for_timeout(700)
        requests.clear()
        page.keyboard.press(choose)
        page.wait_for_timeout(700)
        pressed = time.time() * 1000
        page.keyboard.press(advance)
        drawn.append(page.wait_for_function(SHOWN, arg=number).json_value() - pressed)
        page.wait_for_timeout(100)
        timings = (request.timing for request in requests if counts(request))
        served.append(sum(t["responseEnd"] - t["requestStart"] for t in timings))
    return {"drawn": statistics.median(drawn), "served": statistics.median(served)}


@contextmanager
def timing(figures, name):
    started = time.perf_counter()
    yield
    figures[name] = time.perf_counter() - started
