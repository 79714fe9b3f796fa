"""Watch the expressions of a running version of the code. Each is a "site", and is known here only by its number."""

import sys
from collections import Counter
from itertools import islice
from types import FrameType
from typing import Any

from grader.execute.executor import OutOfTime
from grader.execute.runner.fingerprints import fingerprint, form_of, piece_fingerprints
from grader.execute.runner.values import Plain, plain_value

ENTER = "__enter_site__"
LEAVE = "__leave_site__"
MAX_VALUES = 1_500  # that are all recorded. After them, only each site's first is
MAX_SOLUTION_VALUES = 6_000  # more, so that it has gone at least as far as the learner's code
MAX_VARIABLES = 100
RAISES = "raises"  # in place of a fingerprint


class SeenEnough(BaseException):
    """Ends a run once the watcher has what it came for."""


class SiteWatcher:
    """Is called before each site is worked out, and after."""

    def enter(self, site: int) -> int:
        return site

    def leave(self, site: int, value: Any) -> Any:
        return value


class Recording(SiteWatcher):
    """Keeps the fingerprint of each value, in the order of time."""

    def __init__(self, roots: set[int], global_names: list[str], wants_pieces: bool) -> None:
        self.unvisited_roots = roots
        self.global_names = global_names
        self.wants_pieces = wants_pieces
        self.visits: Counter[int] = Counter()
        self.sites: list[int] = []
        self.fingerprints: list[str] = []
        self.forms: list[list[Any]] = []  # each site's first
        self.scopes: list[list[Any]] = []  # the variables, at the first visit to each root
        self.pieces: set[str] = set()
        self.unfinished: list[int] = []  # the sites that are being worked out, outermost first
        self.latest: dict[int, Any] = {}
        self.last: int | None = None

    def enter(self, site: int) -> int:
        self.unfinished.append(site)
        self.last = site
        if site in self.unvisited_roots:
            self.unvisited_roots.remove(site)
            self.scopes.append([site, self.scope_of(sys._getframe(1))])
        return site

    def leave(self, site: int, value: Any) -> Any:
        tracer = sys.gettrace()
        sys.settrace(None)  # it counts the learner's lines, and would slow these down
        try:
            self.note(site, value)
        finally:
            sys.settrace(tracer)
        return value

    def note(self, site: int, value: Any) -> None:
        while self.unfinished and self.unfinished.pop() != site:
            pass  # those inside it raised, and the code caught the error
        self.latest[site] = value
        self.last = site
        self.visits[site] += 1
        if self.visits[site] == 1:
            self.forms.append([site, form_of(value)])
        most = MAX_SOLUTION_VALUES if self.wants_pieces else MAX_VALUES
        if self.visits[site] == 1 or len(self.sites) < most:
            self.sites.append(site)
            self.fingerprints.append(fingerprint(value))
            if self.wants_pieces and self.fingerprints[-1] not in self.pieces:
                self.pieces.add(self.fingerprints[-1])
                self.pieces |= piece_fingerprints(value) if len(self.pieces) < MAX_VALUES else set()

    def scope_of(self, frame: FrameType) -> dict[str, Any]:
        variables = variables_in(frame)
        names = list(self.global_names)
        if frame.f_locals is not frame.f_globals:
            names = [*frame.f_locals, *names]
        scope = {name: variables[name] for name in names if name in variables}
        for name, value in getattr(frame.f_locals.get("self"), "__dict__", {}).items():
            scope[f"self.{name}"] = value
        return {name: form_of(value) for name, value in islice(scope.items(), MAX_VARIABLES)}

    def report(self, failure: Plain | None) -> Plain:
        last_forms = []
        if failure:
            last_forms = [[site, form_of(value)] for site, value in self.latest.items()]
        return {
            "sites": self.sites,
            "fingerprints": self.fingerprints,
            "forms": self.forms,
            "scopes": self.scopes,
            "pieces": sorted(self.pieces),
            "unfinished": self.unfinished[-1] if self.unfinished else None,
            "last": self.last,
            "failure": failure,
            "last_forms": last_forms,
        }


class Previews(SiteWatcher):
    """Works out other expressions where a site is about to be. One run serves hundreds of them."""

    def __init__(self, site: int, visit: int, others: list[str], may_loop: bool, file: str) -> None:
        """The others `may_loop` if they call a function of the learner's, or hold a comprehension."""
        self.site = site
        self.visits_to_pass = visit
        self.others = others
        self.may_loop = may_loop
        self.file = file
        self.fingerprints: list[str] = []

    def enter(self, site: int) -> int:
        if site != self.site:
            return site
        self.visits_to_pass -= 1
        if self.visits_to_pass != -1:  # less than that while one of the others calls this very function
            return site
        variables = variables_in(sys._getframe(1))
        if not self.may_loop:
            sys.settrace(None)  # no lines need counting, and the rest is much quicker without
        for text in self.others:
            try:
                value = evaluated(text, variables, self.file)
                self.fingerprints.append(fingerprint(value))
            except (OutOfTime, MemoryError):
                raise
            except BaseException:
                self.fingerprints.append(RAISES)
        raise SeenEnough


class Contrast(SiteWatcher):
    """Finds the first visit at which a site's value is not that of another expression, or else the first of all."""

    def __init__(self, site: int, other: str | None, names: list[str], file: str) -> None:
        self.site = site
        self.other = other
        self.names = names
        self.file = file
        self.visits = 0
        self.found: Plain | None = None

    def leave(self, site: int, value: Any) -> Any:
        if site != self.site:
            return value
        self.visits += 1
        variables = variables_in(sys._getframe(1))
        other_value = None
        if self.other is not None:
            other_value = evaluated(self.other, variables, self.file)
            if fingerprint(other_value) == fingerprint(value):
                return value
        names = [name for name in self.names if name in variables]
        self.found = {
            "visit": self.visits,
            "value": plain_value(value),
            "other": plain_value(other_value),
            "variables": {name: plain_value(variables[name]) for name in names},
        }
        raise SeenEnough


def variables_in(frame: FrameType) -> dict[str, Any]:
    """All that code in this frame can name. Before Python 3.12, a comprehension has a frame of its own."""
    variables = dict(frame.f_locals)
    while frame.f_code.co_name.endswith(("comp>", "genexpr>")) and frame.f_back:
        frame = frame.f_back
        variables = {**frame.f_locals, **variables}
    return {**frame.f_globals, **variables}


def evaluated(text: str, variables: dict[str, Any], file: str) -> Any:
    code = compile(f"({text})", file, "eval")
    return eval(code, variables)
