"""A site, served to this machine alone."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from gdlab.errors import InputError
from grader.site.build import CONTENTS_FILE

HOST = "127.0.0.1"
PORT = 8730


class SiteFiles(SimpleHTTPRequestHandler):
    # Windows takes these types from its registry, where they are often wrong. A browser then refuses the file.
    extensions_map = {
        ".css": "text/css",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # the site may be built again at any time
        super().end_headers()

    def log_message(self, format: str, *values: object) -> None:
        """A learner has no use for a list of requests."""


class SiteServer(ThreadingHTTPServer):
    request_queue_size = 128  # a page asks for many files at once

    def handle_error(self, request: object, client_address: object) -> None:
        """A page that is closed leaves its requests half answered."""

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.server_port}/"


def server_for(folder: Path, port: int = PORT) -> SiteServer:
    """A server that is ready for `serve_forever`.

    A browser keeps each port's work apart. So no other port is tried: there, a learner's work would seem to be gone.
    """
    if not (folder / CONTENTS_FILE).is_file():
        raise InputError(f"{folder} holds no site.", "Make one with `gdlab site --out DIR`, or name no folder.")
    try:
        return SiteServer((HOST, port), partial(SiteFiles, directory=str(folder)))
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used: {error.strerror}.",
            f"If gdlab is serving already, open http://{HOST}:{port}/. If not, give another --port, and keep to it:"
            " a browser keeps each port's work apart.",
        ) from None
