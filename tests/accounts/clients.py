import base64

from django.test import Client

from tests.installation import PASSWORD


def script(authorization, **defaults):
    return Client(headers={"Authorization": authorization}, enforce_csrf_checks=True, **defaults)


def basic(name, password=PASSWORD, **defaults):
    return script(f"Basic {base64.b64encode(f'{name}:{password}'.encode()).decode()}", **defaults)


def who(client):
    """The name that a browser is signed in under, if any."""
    page = client.get("/accounts/")
    return page.context["user"].username if page.status_code == 200 else None
