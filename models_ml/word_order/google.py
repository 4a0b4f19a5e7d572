"""Translating into English with Google Cloud Translation, Basic edition (v2). No Django."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from http import HTTPStatus
from time import sleep

import httpx

from annotation.languages.codes import shortest
from workbench.core.errors import UserError

URL = "https://translation.googleapis.com/language/translate/v2"
MOST_TEXTS = 128
ADVISED_CHARACTERS = 5_000
MOST_BYTES = 99_000  # a request may have 100 kB, with what surrounds its text
PAUSES = (1, 2, 4, 8, 16, 32, 64)  # seconds: together they outlast a quota for the minute
CODES = {"nb": "no"}


def checked_key(key: str) -> str:
    if not re.fullmatch(r"[\w-]{1,200}", key.strip(), re.ASCII):
        raise UserError("Google Cloud Translation needs an API key, of letters, digits, - and _.")
    return key.strip()


def translate(
    texts: Sequence[str], language: str, key: str, waiting: Callable[[], None]
) -> Iterator[dict[str, str]]:
    """The answers to each request as they come, so that what was paid for can be kept.

    A text too long for any request is left out. `waiting` is called in pauses, and may raise.
    """
    source = CODES.get(code := shortest(language), code)
    # In a header, the key stays out of the addresses that libraries and proxies log.
    with httpx.Client(headers={"X-goog-api-key": key}, timeout=60) as client:
        for batch in _batches(texts):
            body = {"q": batch, "source": source, "target": "en", "format": "text"}
            try:
                answers = _post(client, body, waiting).json()["data"]["translations"]
                found = dict(zip(batch, (a["translatedText"] for a in answers), strict=True))
            except UserError as error:
                raise UserError(str(error).replace(key, "…")) from None
            except (ValueError, KeyError, TypeError):
                raise UserError("Google Cloud Translation's answer cannot be read.") from None
            yield found


def _batches(texts: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    for text in texts:
        if len(json.dumps(text, ensure_ascii=False).encode()) > MOST_BYTES:
            continue
        full = len(batch) == MOST_TEXTS or sum(map(len, batch)) + len(text) > ADVISED_CHARACTERS
        if batch and full:
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def _post(client: httpx.Client, body: object, waiting: Callable[[], None]) -> httpx.Response:
    for pause in (0, *PAUSES):
        for _ in range(pause):
            waiting()
            sleep(1)
        try:
            response = client.post(URL, json=body)
        except httpx.HTTPError as error:
            cause = f"cannot be reached ({type(error).__name__})"
            continue
        if response.is_success:
            return response
        cause = f"answers {response.status_code}: {_message(response)}"
        if not _is_passing(response):
            break
    raise UserError(f"Google Cloud Translation {cause}. What it translated so far is kept.")


def _is_passing(response: httpx.Response) -> bool:
    """Both quotas answer 403: that of the minute is worth waiting for, and that of the day is not."""
    busy = response.is_server_error or response.status_code == HTTPStatus.TOO_MANY_REQUESTS
    return busy or "Rate Limit Exceeded" in _message(response)


def _message(response: httpx.Response) -> str:
    try:
        return str(response.json()["error"]["message"]).rstrip(".")
    except (ValueError, KeyError, TypeError):
        return response.reason_phrase
