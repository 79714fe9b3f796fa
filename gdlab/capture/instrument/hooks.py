"""What instrumented code calls: this module is its `__gdlab__`.

A loop is first probed for a few passes. If a fit is found in it, it is watched; if not, left alone.
Whatever goes wrong in here must never reach the script.
"""

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from types import CodeType, FrameType
from typing import Any

import numpy as np

from gdlab.capture.instrument.rewrite import HOOKS, facts_at
from gdlab.capture.instrument.watch import Stop, Watch
from gdlab.capture.search.find import SOUND, Fit, as_told, find
from gdlab.capture.search.parameters import carried
from gdlab.capture.search.probe import Effort, Pointers, Probe
from gdlab.capture.search.scaling import scaled_data
from gdlab.capture.search.values import (
    Namespaces,
    Place,
    Scope,
    Snapshot,
    Value,
    closures_in,
    compiled,
    lambdas_in,
    numbers_in,
    size_of,
    snapshot,
)
from gdlab.capture.sink import MOST_FITS, Array, Ending, Miss, Sink

PASSES = 6  # looked at before choosing
MOST_PASSES = 48  # if the first rows of the data are all alike
FEWEST_PASSES = 3  # a shorter inner loop is followed into its next run
CHANCES = 2  # for one loop to show a fit

session: "Session | None" = None
curious = False  # whether helpers should announce their calls
helpers: dict[CodeType, tuple[int, FrameType]] = {}  # the latest call of each. A frame keeps its locals.


def enter(site: int, depth: int = 1) -> "Loop | None":
    if session is None or session.busy or site in session.dismissed:
        return None
    return session.enter(site, sys._getframe(depth))


def called(site: int) -> None:
    frame = sys._getframe(1)
    helpers[frame.f_code] = site, frame


def recur(site: int) -> "Loop | None":
    """A function that calls itself is a loop, and each further call ends a pass."""
    if session is None or session.owner[1] != threading.get_ident():
        return None
    for loop in session.loops:
        if loop.site == site:
            loop.frame = sys._getframe(1)
            loop.tick()
            return None
    return enter(site, depth=2)


def returning(site: int, value: Any) -> Any:
    """The deepest call of a recursion returns first. It may return an update that no further call receives."""
    for loop in session.loops if session else ():
        if loop.site == site and loop.frame is sys._getframe(1):
            with suppress(Exception):
                loop.returned = numbers_in(value)
    return value


def rest() -> None:
    """The tick of a loop that is neither probed nor watched."""


def scope_of(frame: FrameType) -> Scope:
    return frame.f_globals.get("__name__", "") if frame.f_code.co_name == "<module>" else frame.f_code


class Loop:
    """One run of one loop."""

    def __init__(self, session: "Session", site: int, frame: FrameType) -> None:
        self.session, self.site, self.frame = session, site, frame
        self.scope = scope_of(frame)
        self.tick: Callable[[], None] = rest
        self.handling = sys.exc_info()[1]  # so that leave() can tell a new exception from this one
        self.shot: Snapshot = {}
        self.returned: list[Array] = []  # by the deepest call, if this is a recursion
        self.closures: dict[Scope, Namespaces] = {}
        self.own: Namespaces = frame.f_globals, frame.f_locals

    def frames(self) -> dict[Scope, FrameType]:
        """The loop's frame, its helpers' and its callers'."""
        frames = {self.scope: self.frame} | {c: f for c, (_, f) in helpers.copy().items() if c != self.scope}
        caller = self.frame
        while caller := caller.f_back:  # type: ignore[assignment]
            if HOOKS in caller.f_globals:
                frames.setdefault(scope_of(caller), caller)
        return frames

    def look(self, probe: Probe) -> Snapshot:
        scopes = {scope: (frame.f_globals, frame.f_locals) for scope, frame in self.frames().items()}
        self.own = scopes[self.scope]
        lambdas = lambdas_in(scopes.values())
        probe.loop.consulted.update(*(function.__code__.co_names for function in lambdas))
        self.closures = closures_in(lambdas)
        scopes |= self.closures
        for name, module in self.session.modules.items():
            scopes.setdefault(name, (module, module))
        for code, (site, _) in helpers.copy().items():
            probe.facts.setdefault(code, facts_at(site))
        shot = snapshot(scopes, {scope: facts.slices for scope, facts in probe.facts.items()}, probe.large)
        for text in probe.pointers.texts:
            with suppress(Exception):  # the user's expression need not make sense in every loop
                raw = Place(self.scope, text).read(self.own)
                shot[Place(self.scope, text)] = Value(raw, size_of(raw))
        return shot

    def search(self, probe: Probe) -> tuple[Probe, Fit | Miss | None]:
        """Unless the variables show plain descent, look again with the data that the loop scales as it goes."""
        found = find(probe) if len(probe) else None
        if found is None or (isinstance(found, Fit) and found.evidence in SOUND):
            return probe, found
        scaled: Snapshot = {}
        for scope, frame in self.frames().items():
            if facts := probe.facts.get(scope):
                scaled |= scaled_data(facts.node, scope, (frame.f_globals, frame.f_locals), {*facts.assigned})
        wider = replace(probe, after=[shot | scaled for shot in probe.after])
        if scaled and isinstance(fit := find(wider), Fit) and (fit.evidence in SOUND or not isinstance(found, Fit)):
            return wider, fit
        return probe, found

    def read(self, place: Place) -> Any:
        if place.scope == self.scope:
            return eval(compiled(place.text), *self.own)
        if isinstance(place.scope, str):
            return eval(compiled(place.text), self.session.modules[place.scope])
        if place.scope in self.closures:
            return place.read(self.closures[place.scope])
        frame = helpers[place.scope][1] if place.scope in helpers else self.frames()[place.scope]
        return place.read((frame.f_globals, frame.f_locals))

    def probing(self) -> None:
        with self.session.shielded(self):
            probe = self.session.probes[self.site]
            shot = self.look(probe)
            probe.add(self.shot, shot)
            self.shot = shot
            if len(probe) % PASSES == 0:
                self.tick = rest
                self.session.decide(self, can_wait=len(probe) < MOST_PASSES)

    def watching(self) -> None:
        self.own = self.frame.f_globals, self.frame.f_locals
        try:
            self.session.watch.quick_step(self.own, self.read)  # type: ignore[union-attr]
        except Exception:
            with self.session.shielded(self):
                raise

    def leave(self) -> None:
        if self in self.session.loops and self.session.owner[0] == os.getpid():
            raised = sys.exc_info()[1]
            interrupted = raised is not self.handling and not isinstance(raised, GeneratorExit)
            with self.session.shielded(self):
                self.session.leave(self, interrupted)


class Session:
    """One run of a script. It follows one fit at a time."""

    def __init__(self, sink: Sink, pointers: Pointers) -> None:
        self.sink, self.pointers, self.effort = sink, pointers, Effort()
        self.owner = os.getpid(), threading.get_ident()
        self.modules: dict[str, dict[str, Any]] = {}
        self.loops: list[Loop] = []  # those that are running, the outermost first
        self.probes: dict[int, Probe] = {}
        self.waiting: dict[int, Loop] = {}  # short inner loops whose probes want more passes
        self.missed: dict[int, set[str]] = {}  # what each loop changed unexplained, within the outermost loop
        self.failures: Counter[int] = Counter()
        self.dismissed: set[int] = set()
        self.watch: Watch | None = None
        self.watched = -1  # its site
        self.busy = False  # whether its loop is running now, rather than between epochs
        self.fits = 0

    def enter(self, site: int, frame: FrameType) -> Loop | None:
        recursive = any(loop.site == site for loop in self.loops)
        if recursive or self.owner != (os.getpid(), threading.get_ident()):
            return None
        loop = Loop(self, site, frame)
        self.loops.append(loop)
        with self.shielded(loop):
            if self.watch and self.watched == site:
                if self.watch.goes_on(loop.read):
                    self.follow(loop)
                    return loop
                self.end("finished")
            if self.fits < MOST_FITS:
                if not self.probes:
                    helpers.clear()
                self.waiting.pop(site, None)
                fresh = Probe(loop.scope, {loop.scope: facts_at(site)}, self.pointers, self.effort)
                probe = self.probes.setdefault(site, fresh)
                loop.shot, loop.tick = loop.look(probe), loop.probing
        return loop

    def follow(self, loop: Loop) -> None:
        for other in self.loops:  # they count epochs or fits, not steps
            other.tick = rest
        self.probes.clear()
        self.waiting.clear()
        loop.tick, self.busy = loop.watching, loop in self.loops

    def decide(self, loop: Loop, can_wait: bool = False) -> None:
        probe, found = loop.search(self.probes.pop(loop.site))
        if not isinstance(found, Fit):
            # The first rows may be all alike, or a theta that the user has named may be slow to start.
            if can_wait and (found["why"] == "one-row" if found else self.pointers.complete and any(carried(probe))):
                self.probes[loop.site], loop.tick = replace(probe), loop.probing  # a copy forgets what it worked out
                return
            found = as_told(probe, outermost=loop in self.loops[:1]) or found
        if isinstance(found, Fit) and found.names & self.missed.get(loop.site, set()) and not found.pool.fixed:
            self.dismissed.add(loop.site)  # this may be a later epoch, and a trace must not lack its start
            return
        if isinstance(found, Fit):
            self.end("finished")
            self.fits, self.failures[loop.site] = self.fits + 1, 0
            self.watch, self.watched = Watch(probe, found, self.sink), loop.site
            self.follow(loop)
            return
        if found:
            self.sink.miss(found)
            self.missed.setdefault(loop.site, set()).update(found["names"])
            restless = {p.place.name for p in carried(probe) if p.moves.sum(axis=0).min() > 1}
            for outer in self.probes.values():
                outer.restless |= restless
        self.failures[loop.site] += 1
        if self.failures[loop.site] == CHANCES:
            self.dismissed.add(loop.site)

    def leave(self, loop: Loop, interrupted: bool) -> None:
        try:
            if loop.tick == loop.probing:
                if len(self.probes[loop.site]) < FEWEST_PASSES and len(self.loops) > 1:
                    self.waiting[loop.site] = loop
                    return
                loop.tick = rest
                self.decide(loop)
            if self.watch and loop.tick == loop.watching:
                loop.tick, self.busy = rest, False
                loop.own = loop.frame.f_globals, loop.frame.f_locals
                self.watch.finish_pass(loop.read, interrupted)
                self.watch.step_to_returned(loop.read, loop.returned)
        finally:
            self.loops.remove(loop)
            if not self.loops:
                self.settle(interrupted)

    def settle(self, interrupted: bool) -> None:
        """No loop is running, so no epoch can follow."""
        while self.waiting and not self.watch:
            self.decide(self.waiting.popitem()[1])
        self.waiting.clear()
        self.probes.clear()
        self.missed.clear()
        self.end("interrupted" if interrupted else "finished")

    def end(self, ending: Ending) -> None:
        watch, self.watch, self.busy = self.watch, None, False
        if watch:
            try:
                watch.flush(None)
            except Stop as stop:
                ending = stop.ending
            self.sink.end(ending)

    @contextmanager
    def shielded(self, loop: Loop) -> Iterator[None]:
        global curious
        try:
            with np.errstate(all="ignore"):
                yield
        except Stop as stop:
            loop.tick = rest
            self.end(stop.ending)
        except Exception as error:
            loop.tick = rest
            self.probes.pop(loop.site, None)
            self.dismissed.add(loop.site)
            self.sink.miss(Miss(loop=facts_at(loop.site).where, why="fault", names=[repr(error)], shapes=[]))
            if self.watched == loop.site:
                self.end("lost")
        finally:
            curious = bool(self.probes or (self.watch and self.watch.needs_helpers))
            if not curious:
                helpers.clear()


@contextmanager
def capturing(sink: Sink, namespace: dict[str, Any], pointers: Pointers) -> Iterator[Session]:
    """Within this, instrumented code reports to the sink."""
    global session, curious
    outer, session = session, Session(sink, pointers)
    own = session
    adopt(namespace)
    try:
        yield own
    finally:
        for loop in reversed(own.loops[:]):  # those of generators that were never finished
            with own.shielded(loop):
                own.leave(loop, interrupted=sys.exc_info()[1] is not None)
        session, curious = outer, False
        helpers.clear()


def adopt(namespace: dict[str, Any]) -> None:
    """Let a module's instrumented code find the hooks, and the hooks find its variables."""
    namespace[HOOKS] = sys.modules[__name__]
    if session:
        session.modules[namespace.get("__name__", "")] = namespace
