"""The site on a free port, in a thread of the test's own process and with no workers."""

import threading
from contextlib import contextmanager
from wsgiref.simple_server import WSGIRequestHandler, make_server

from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, connection, transaction


class Quiet(WSGIRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def serving(*, forgetful=False):
    """Gives its address. A forgetful site takes back each request, and so starts no job."""
    site = get_wsgi_application()

    def application(environ, start_response):
        if not forgetful:
            return site(environ, start_response)
        with transaction.atomic():
            body = list(response := site(environ, start_response))
            response.close()
            transaction.set_rollback(True)
        return body

    def serve():
        server.serve_forever(0.05)
        connection.close()

    # They would close a connection that is in a transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    with make_server("127.0.0.1", 0, application, handler_class=Quiet) as server:
        (thread := threading.Thread(target=serve)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()
            for signal in (request_started, request_finished):
                signal.connect(close_old_connections)
