"""The review's pages and requests.

It listens on this machine alone. Every address starts with a secret key, which keeps out the machine's other users and
other sites' pages. A request that names another host or comes from another site is refused even with the key.
"""

import logging
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, g, redirect, request, send_from_directory
from msgspec import DecodeError, json
from msgspec.structs import replace
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from gdlab.errors import InputError
from gdlab.text import counted, one_line
from grader.classroom.decisions import GroupDecision, Override
from grader.classroom.records import StudentRecord
from grader.classroom.reports.feedback import page_values
from grader.classroom.reports.groups import Group
from grader.classroom.reports.pages import template
from grader.classroom.reports.wording import rounded
from grader.classroom.results.filenames import file_stem
from grader.classroom.results.store import FEEDBACK, STAFF, WORK, FolderInUse, read_work
from grader.classroom.review.forms import FormChange, texts_of
from grader.classroom.review.marks import ClassMarks
from grader.classroom.review.saving import save_group, save_student
from grader.classroom.review.update import Updater, run_apart

HOST = "127.0.0.1"
USUAL_PORT = 8731
KEY_FILE = f"{WORK}/.review-key"
MAX_REQUEST = 500_000  # bytes
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; form-action 'none'"


class Review:
    """What each address answers. `marker` is the name that a page starts with."""

    def __init__(self, folder: Path, marker: str) -> None:
        self.marks = ClassMarks(folder)
        self.updater = Updater(folder)
        self.marker = marker
        self._lock = threading.Lock()
        self._sent_to: dict[str, str] = {}  # the student whom each marker was last sent to

    def home(self) -> str:
        with self._present_marks() as marks:
            return self._page("review-home.html", marks=marks, root="")

    def start(self) -> Any:
        """Go to the first student who needs a mark."""
        with self._present_marks() as marks:
            return redirect(self._next_address(list(marks.records), request.args.get("by", "")))

    def student(self, stem: str) -> str:
        with self._present_marks() as marks:
            record = self._record_at(stem)
            others = marks.after(record.student) or [record.student]
            return self._page(
                "review-student.html",
                marks=marks,
                saved=texts_of(marks.decisions.saved.students.get(record.student, Override())),
                typed=texts_of(marks.decisions.typed.students.get(record.student, Override())),
                previous=file_stem(others[-1]),
                next=file_stem(others[0]),
                **page_values(record, read_work(marks.folder, record.student)),
            )

    def group(self, stem: str) -> str:
        with self._present_marks() as marks:
            group = self._group_at(stem)
            ids = list(marks.groups)
            position = ids.index(group.id)
            return self._page(
                "review-group.html",
                marks=marks,
                group=group,
                saved=texts_of(marks.decision_on(group)),
                typed=texts_of(marks.decisions.typed.groups.get(group.id, GroupDecision())),
                previous=file_stem(ids[position - 1]),
                next=file_stem(ids[(position + 1) % len(ids)]),
                **page_values(marks.records[group.example], read_work(marks.folder, group.example)),
            )

    def save_student(self, stem: str) -> dict[str, str]:
        change = json.decode(request.get_data(), type=FormChange)
        with self._present_marks() as marks:
            student = self._record_at(stem).student
            is_saved = save_student(marks, student, change)
            record = marks.records[student]
            mark = record.status if record.score is None else f"{rounded(record.score)} / {rounded(record.max_score)}"
            address = self._next_address(marks.after(student), change.by)
            return self._after_saving(is_saved, f"{record.name or student}: {mark}", f"../{address}")

    def save_group(self, stem: str) -> dict[str, str]:
        change = json.decode(request.get_data(), type=FormChange)
        with self._present_marks() as marks:
            group = self._group_at(stem)
            is_saved = save_group(marks, group, change)
            ids = list(marks.groups)
            later = ids[ids.index(group.id) + 1 :]
            what = f"{group.title} in {group.task}, for {counted(len(group.students), 'student')}"
            return self._after_saving(is_saved, what, file_stem(later[0]) if later else "../")

    def save_known_mistake(self, stem: str) -> dict[str, str]:
        from grader.classroom.review import known_mistake

        new = json.decode(request.get_data(), type=known_mistake.NewMistake)
        with self._present_marks() as marks:
            group = self._group_at(stem)
            [task] = [task for task in marks.records[group.example].tasks if task.name == group.task]
        students = list(dict.fromkeys([group.example, *group.students]))
        new = replace(new, task=task.name, behaviour=task.behaviour, students=students)
        return {"said": run_apart(known_mistake.__name__, str(self.updater.folder), given=json.encode(new))}

    def status(self) -> dict[str, Any]:
        return {"busy": self.updater.is_busy, "fault": self.updater.fault}

    def output(self, path: str) -> Response:
        """One of the folder's own pages."""
        if not path.endswith(".html") or path.rpartition("/")[0] not in ("", FEEDBACK, STAFF):
            abort(404)
        g.scripts = "script-src 'unsafe-inline'"
        return send_from_directory(self.updater.folder, path)

    @contextmanager
    def _present_marks(self) -> Iterator[ClassMarks]:
        with self._lock:
            if self.marks.catch_up():  # someone has edited a file
                self.updater.request()
            yield self.marks

    def _after_saving(self, is_saved: bool, what: str, next_address: str) -> dict[str, str]:
        if is_saved:
            self.updater.request()
        return {"said": f"Saved {what}." if is_saved else "", "next": next_address}

    def _page(self, name: str, root: str = "../", **values: Any) -> str:
        nonce = secrets.token_urlsafe()
        g.scripts = f"script-src 'nonce-{nonce}'; connect-src 'self'"
        return template(name).render(values, root=root, nonce=nonce, marker=self.marker)

    def _next_address(self, candidates: list[str], marker: str) -> str:
        """The first who needs a mark, and whom no other marker was sent to. With none left, the front page."""
        unmarked = set(self.marks.unmarked())
        taken = {student for other, student in self._sent_to.items() if other != marker}
        waiting = [student for student in candidates if student in unmarked]
        free = [student for student in waiting if student not in taken]
        has_manual_tasks = any(record.manual_tasks for record in self.marks.records.values())
        chosen = free or waiting or ([] if has_manual_tasks else candidates)
        if not chosen:
            return "./"
        self._sent_to[marker] = chosen[0]
        return f"student/{file_stem(chosen[0])}"

    def _record_at(self, stem: str) -> StudentRecord:
        return self.marks.records[self.marks.ids_by_stem.get(stem) or abort(404)]

    def _group_at(self, stem: str) -> Group:
        groups = self.marks.groups.values()
        return next((group for group in groups if file_stem(group.id) == stem), None) or abort(404)


def application(review: Review, key: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST)
    app.get(f"/{key}/")(review.home)
    app.get(f"/{key}/start")(review.start)
    app.get(f"/{key}/status")(review.status)
    app.get(f"/{key}/student/<stem>")(review.student)
    app.get(f"/{key}/group/<stem>")(review.group)
    app.get(f"/{key}/files/<path:path>")(review.output)
    app.post(f"/{key}/student/<stem>")(review.save_student)
    app.post(f"/{key}/group/<stem>")(review.save_group)
    app.post(f"/{key}/group/<stem>/known")(review.save_known_mistake)
    app.before_request(refuse_other_sites)
    app.after_request(with_safety_headers)
    for kind in (InputError, DecodeError, OSError, HTTPException):
        app.register_error_handler(kind, refusal)
    return app


def refuse_other_sites() -> None:
    own_origin = request.host_url.rstrip("/")
    is_foreign = request.headers.get("Origin", own_origin) != own_origin
    is_from_elsewhere = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    if is_foreign or is_from_elsewhere or (request.method == "POST" and not request.is_json):
        abort(403, "This answers only its own pages. Paste the address into the browser's address bar.")


def with_safety_headers(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = f"{POLICY}; {g.get('scripts', '')}"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Cache-Control"] = "no-store"
    return response


def refusal(error: Exception) -> Response:
    """Why not, as plain text. A form shows it, and keeps what was typed."""
    status = 400
    text = one_line(error)
    if isinstance(error, FolderInUse):
        status = 503
        text = "The class is being graded. Try again when that has ended."
    elif isinstance(error, HTTPException):
        status = error.code or status
        text = "There is no such page. Start from the address that `gdlab review` printed."
        text = text if status == 404 else str(error.description)
    return Response(text, status, content_type="text/plain; charset=utf-8")


def key_for(folder: Path) -> str:
    """The folder keeps its key, so that an open page still works once the server has been started again."""
    path = folder / KEY_FILE
    try:
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(secrets.token_hex(16))
    except FileExistsError:
        pass
    try:
        key = path.read_text("ascii", errors="replace")
    except PermissionError:  # it is a colleague's
        key = ""
    return key if len(key) == 32 and key.isalnum() else secrets.token_hex(16)


def listening(review: Review, port: int | None) -> tuple[BaseWSGIServer, str]:
    """A server that is ready for `serve_forever`, and its address. With no port given, any will do."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log of requests would show the key
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is not None:
            raise InputError(f"Port {port} cannot be used: {error.strerror}.", "Leave out --port.") from None
        listener = socket.create_server((HOST, 0))
    with listener:
        port = listener.getsockname()[1]
        key = key_for(review.marks.folder)
        server = make_server(HOST, port, application(review, key), threaded=True, fd=listener.fileno())
    return server, f"http://{HOST}:{port}/{key}/"
