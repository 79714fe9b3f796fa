"""Makes submissions as they arrive: in folders and zips."""

import io
import zipfile

from grader.classroom.intake.wanted import WantedAnswer

ANSWER = "def predict(X, theta):\n    return X @ theta\n\ndef cost(X, y, theta):\n    return 0\n"
STARTER = "def predict(X, theta):\n    ...  # TODO\n\ndef cost(X, y, theta):\n    ...  # TODO\n"
WANTED = WantedAnswer("multivariate.py", frozenset({"predict", "cost"}), starter=STARTER.encode())


def folder(path, files):
    """A name that ends in a slash is an empty folder."""
    for name, content in files.items():
        (path / name if name.endswith("/") else (path / name).parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
