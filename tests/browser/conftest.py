import pytest

from tests.browser.chromium import CHROMIUM, launched

REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => reportError(new Error(
  `${event.violatedDirective} refused ${event.blockedURI} at ${event.sourceFile}:${event.lineNumber}`
)));
"""


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop, under which Django refuses the database; so it ends with the module."""
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH, and WORKBENCH_TEST_BROWSER is not set")
    with launched() as running:
        yield running


@pytest.fixture
def errors():
    return []


@pytest.fixture
def new_page(browser, errors):
    """Opens a page in a browser profile of its own.

    A script error on it fails the test, and so does a violation of the content security policy.
    """
    contexts = []

    def open_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | options)
        )
        contexts[-1].add_init_script(REPORT_VIOLATIONS)
        contexts[-1].on("weberror", lambda failure: errors.append(failure.error))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()
