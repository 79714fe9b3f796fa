"""The service worker, which keeps a whole copy of one version of the site in the browser."""

import json
from pathlib import Path

from grader.student.wheel import digest

WORKER_FILE = "service-worker.js"  # at the top of the site, since it may serve only what lies below it


def site_version(files: dict[str, bytes]) -> str:
    """A short name that changes when any file does."""
    listing = json.dumps(digests_of(files))
    return digest(listing.encode())[:12]


def worker_file(files: dict[str, bytes], version: str) -> dict[str, bytes]:
    """The worker lists the digests. So it changes with the site, which is how a browser learns of a new version."""
    heading = f"const VERSION = {json.dumps(version)};\nconst DIGESTS = {json.dumps(digests_of(files), indent=1)};\n"
    code = (Path(__file__).with_name("templates") / WORKER_FILE).read_text("utf-8")
    return {WORKER_FILE: f"{heading}\n{code}".encode()}


def digests_of(files: dict[str, bytes]) -> dict[str, str]:
    return {name: digest(content) for name, content in sorted(files.items())}
