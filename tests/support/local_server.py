"""What the HTTP fakes share: a server on a free loopback port, for the length of a `with`."""

import threading
from http.server import ThreadingHTTPServer


class LocalServer:
    def __init__(self, handler, path=""):
        quiet = type("Quiet", (handler,), {"log_message": lambda *_: None})
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), quiet)
        self.url = f"http://127.0.0.1:{self._server.server_port}{path}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
