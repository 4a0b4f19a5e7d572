"""The pages on which the content security policy could get in the way."""

from playwright.sync_api import expect

from tests.accounts.provider import CLIENT_ID, CLIENT_SECRET, running_provider
from tests.browser.chromium import PATIENCE, snapshot


def test_a_newcomer_signs_in_through_the_provider_makes_a_token_and_tries_the_api(
    installation, page
):
    page.set_default_timeout(PATIENCE)
    with running_provider() as provider:
        oidc = {"ISSUER": provider.issuer, "CLIENT_ID": CLIENT_ID, "CLIENT_SECRET": CLIENT_SECRET}
        for name, value in (oidc | {"NAME": "Campus", "SIGN_UP": "on"}).items():
            installation.environment[f"WORKBENCH_OIDC_{name}"] = value
        installation.start("--no-workers")
        page.goto(f"{installation.url}/accounts/tokens/")
        snapshot(page, "sign-in")
        page.get_by_role("button", name="Continue with Campus").click()
        page.get_by_label("Subject").fill("1001")
        page.get_by_role("button", name="Allow").click()
        page.get_by_label("Name", exact=True).fill("Nightly export")
    page.get_by_role("button", name="Make a token").click()
    assert page.get_by_label("Your new token").input_value().startswith("mwe_")
    snapshot(page, "tokens")

    page.get_by_role("link", name="API reference").click()
    page.get_by_placeholder("Filter by tag").fill("tokens")
    page.locator("#operations-tag-tokens").click()
    page.locator("#operations-tokens-tokens_list .opblock-summary-control").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(
        "Nightly export", timeout=PATIENCE
    )
    snapshot(page, "api-reference")
