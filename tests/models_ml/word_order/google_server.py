"""A local stand-in for Cloud Translation Basic, with the limits and errors of Google's quotas page."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

KEY = "AIza-test_key"
PATH = "/language/translate/v2"
LANGUAGES = {"ar", "en", "kk", "tr", "yue"}
MINUTE_QUOTA = (403, "User Rate Limit Exceeded")
DAY_QUOTA = (403, "Daily Limit Exceeded")
BACKEND = (503, "Backend Error")
HANG_UP = "hang up"


class Google(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}{PATH}"
        self.script = []  # what goes wrong with the next requests; None lets one pass
        self.english = str.upper
        self.requests, self.billed = 0, []

    def refusal(self, key, size, body):
        if key != KEY:
            return 400, "API key not valid. Please pass a valid API key."
        if size > 100_000:
            return 400, "Request payload size exceeds the limit."
        if len(body["q"]) > 128:
            return 400, "Too many text segments"
        if not {body["source"], body["target"]} <= LANGUAGES:
            return 400, "Invalid Value"
        if body["source"] == body["target"]:
            return 400, "Bad language pair: {source}|{target}".format_map(body)
        return self.script.pop(0) if self.script else None


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests += 1
        body = json.loads(self.rfile.read(size := int(self.headers["Content-Length"])))
        refusal = self.server.refusal(self.headers["X-goog-api-key"], size, body)
        if self.path != PATH:
            self.send_error(404)
        elif refusal is None:
            self.server.billed += body["q"]
            # The format is HTML unless text is asked for.
            quote = "'" if body.get("format") == "text" else "&#39;"
            english = map(self.server.english, body["q"])
            texts = [{"translatedText": text.replace("'", quote)} for text in english]
            self.answer(200, {"data": {"translations": texts}})
        elif refusal != HANG_UP:
            self.answer(refusal[0], {"error": {"code": refusal[0], "message": refusal[1]}})

    def answer(self, status, content):
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=UTF-8")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    with Google() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
