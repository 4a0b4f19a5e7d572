"""An OpenID Connect provider on a free port of this computer: the code flow, with PKCE."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT_ID, CLIENT_SECRET = "workbench", "shared-secret"
NOOR = {"preferred_username": "Noor Haddad", "email": "noor@example.org", "email_verified": True}
FORM = '<form method="post"><label>Subject <input name="sub"></label><button>Allow</button></form>'


def new_key():
    return RSAKey.generate_key(2048, {"kid": "current"})


class Provider(ThreadingHTTPServer):
    """It signs in any subject. A test may change its `claims`, `userinfo` or `signing_key`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = new_key()
        self.claims, self.userinfo, self.codes = NOOR, {}, {}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        documents = {
            "/.well-known/openid-configuration": {
                "issuer": issuer,
                "authorization_endpoint": f"{issuer}/authorize",
                "token_endpoint": f"{issuer}/token",
                "userinfo_endpoint": f"{issuer}/userinfo",
                "jwks_uri": f"{issuer}/keys",
                "id_token_signing_alg_values_supported": ["RS256"],
            },
            "/userinfo": self.server.userinfo,
            "/keys": {"keys": [self.server.key.as_dict(private=False)]},
        }
        self.answer(200, documents.get(self.path, FORM))

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            return self.exchange(form)
        asked, code = dict(parse_qsl(urlsplit(self.path).query)), secrets.token_hex()
        self.server.codes[code] = asked | form
        query = urlencode({"code": code, "state": asked["state"]})
        self.answer(302, "", Location=f"{asked['redirect_uri']}?{query}")

    def exchange(self, form):
        asked = self.server.codes.pop(form["code"], {})
        challenge = base64.urlsafe_b64encode(
            hashlib.sha256(form["code_verifier"].encode()).digest()
        )
        client = base64.b64decode(self.headers["Authorization"].split()[1]).decode()
        if (client, challenge.decode().rstrip("="), form["redirect_uri"]) != (
            f"{CLIENT_ID}:{CLIENT_SECRET}",
            asked.get("code_challenge"),
            asked.get("redirect_uri"),
        ):
            return self.answer(400, {"error": "invalid_grant"})
        now = int(time.time())
        claims = {"iss": self.server.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 600}
        claims |= {"sub": asked["sub"], "nonce": asked["nonce"], **self.server.claims}
        signed = jwt.encode({"alg": "RS256", "kid": "current"}, claims, self.server.signing_key)
        self.answer(200, {"access_token": "unused", "token_type": "Bearer", "id_token": signed})

    def answer(self, status, body, **headers):
        is_page = isinstance(body, str)
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((body if is_page else json.dumps(body)).encode())

    def log_message(self, *args):
        pass


@contextmanager
def running_provider():
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=[0.05], daemon=True).start()
        yield provider
        provider.shutdown()
