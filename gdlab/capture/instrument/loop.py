"""One run of one loop: the variables that it can see, and what happens at the end of each pass."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from types import FrameType
from typing import TYPE_CHECKING, Any

from gdlab.capture import HOOKS
from gdlab.capture.instrument.helpers import helper_calls
from gdlab.capture.instrument.rewrite import facts_at
from gdlab.capture.search.find import find
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.places import Namespaces, Place, ScopeKey, compiled
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.scaling import scaled_data
from gdlab.capture.search.snapshot import Scopes, Snapshot, closures_of, lambdas_in, take_snapshot
from gdlab.capture.search.values import ScriptValue, size_of
from gdlab.capture.sink import Array, Miss

if TYPE_CHECKING:
    from gdlab.capture.instrument.session import CaptureSession

PASSES = 6  # looked at before the first search


class RunningLoop:
    """The object whose `tick` and `leave` a rewritten loop calls.

    `tick` is one of `ignore_pass`, `probe_pass` and `follow_pass`. The session changes it as it learns more.
    """

    def __init__(self, session: "CaptureSession", site: int, frame: FrameType) -> None:
        self.session = session
        self.site = site
        self.frame = frame
        self.scope = scope_of(frame)
        self.namespaces = namespaces_of(frame)
        self.closures: Scopes = {}
        self.tick: Callable[[], None] = ignore_pass
        self.snapshot: Snapshot = {}  # the latest
        self.returned: list[Array] = []  # by the deepest call, if this is a recursion
        self.error_at_start = sys.exc_info()[1]  # the loop may stand in an `except` block

    @property
    def is_probed(self) -> bool:
        return self.tick == self.probe_pass

    @property
    def is_followed(self) -> bool:
        return self.tick == self.follow_pass

    def ignore(self) -> None:
        self.tick = ignore_pass

    def probe_pass(self) -> None:
        """Add the pass to the loop's probe. After every few, have the session search it."""
        with self.session.shielded(self):
            probe = self.session.probes[self.site]
            snapshot = self.look(probe)
            probe.add_pass(self.snapshot, snapshot)
            self.snapshot = snapshot
            if is_time_to_search(probe.passes):
                self.ignore()
                self.session.decide(self, is_running=True)

    def follow_pass(self) -> None:
        """Record the pass as a step. This runs for every step, so it spares itself the shield unless it fails."""
        self.namespaces = self.frame.f_globals, self.frame.f_locals
        try:
            self.session.follower.quick_step(self.namespaces, self.read)  # type: ignore[union-attr]
        except Exception:
            with self.session.shielded(self):
                raise

    def leave(self) -> None:
        is_in_a_fork = self.session.process != os.getpid()
        if is_in_a_fork or self not in self.session.loops:
            return
        error = sys.exc_info()[1]
        is_new_error = error is not self.error_at_start
        interrupted = is_new_error and not isinstance(error, GeneratorExit)
        with self.session.shielded(self):
            self.session.leave(self, interrupted)

    def frames(self) -> dict[ScopeKey, FrameType]:
        """The loop's frame, its helpers' and its callers'."""
        frames = {self.scope: self.frame}
        for code, (_, frame) in helper_calls.listed():
            frames.setdefault(code, frame)
        caller = self.frame.f_back
        while caller:
            if HOOKS in caller.f_globals:
                frames.setdefault(scope_of(caller), caller)
            caller = caller.f_back
        return frames

    def look(self, probe: Probe) -> Snapshot:
        """Take a snapshot of all that is in sight, and tell the probe of the helpers that the loop has called."""
        scopes: Scopes = {}
        for scope, frame in self.frames().items():
            scopes[scope] = namespaces_of(frame)
        self.namespaces = scopes[self.scope]

        lambdas = lambdas_in(scopes.values())
        for function in lambdas:
            probe.loop.consulted.update(function.__code__.co_names)
        self.closures = closures_of(lambdas)
        scopes |= self.closures
        for name, module in self.session.modules.items():
            scopes.setdefault(name, (module, module))
        for code, (site, _) in helper_calls.listed():
            probe.facts.setdefault(code, facts_at(site))

        slices = {}
        for scope, facts in probe.facts.items():
            slices[scope] = facts.slices
        snapshot = take_snapshot(scopes, slices, probe.large)
        for text in probe.pointers.texts:
            place = Place(self.scope, text)
            with suppress(Exception):  # the user's expression need not make sense in every loop
                raw = place.read(self.namespaces)
                snapshot[place] = ScriptValue(raw, size_of(raw))
        return snapshot

    def search(self, probe: Probe) -> tuple[Probe, MatchedFit | Miss | None]:
        """Search the probe. Unless it shows descent, search again with the data that the loop scales as it goes.

        Also returns the probe that the result is from.
        """
        result = find(probe) if probe.passes else None
        if result is None:
            return probe, None
        if isinstance(result, MatchedFit) and result.is_descent:
            return probe, result
        scaled = self.scaled_data(probe)
        if not scaled:
            return probe, result

        wider_snapshots = [snapshot | scaled for snapshot in probe.after]
        wider_probe = replace(probe, after=wider_snapshots)
        second = find(wider_probe)
        had_no_fit = not isinstance(result, MatchedFit)
        if isinstance(second, MatchedFit) and (second.is_descent or had_no_fit):
            return wider_probe, second
        return probe, result

    def scaled_data(self, probe: Probe) -> Snapshot:
        scaled: Snapshot = {}
        for scope, frame in self.frames().items():
            if scope in probe.facts:
                namespaces = namespaces_of(frame)
                scaled |= scaled_data(probe.facts[scope], scope, namespaces)
        return scaled

    def read(self, place: Place) -> Any:
        """What a place holds now."""
        scope = place.scope
        if scope == self.scope:
            return eval(compiled(place.text), *self.namespaces)
        if isinstance(scope, str):
            module = self.session.modules[scope]
            return eval(compiled(place.text), module)
        if scope in self.closures:
            namespaces = self.closures[scope]
        elif scope in helper_calls.latest:
            _, frame = helper_calls.latest[scope]
            namespaces = frame.f_globals, frame.f_locals
        else:
            namespaces = namespaces_of(self.frames()[scope])
        return eval(compiled(place.text), *namespaces)


def is_time_to_search(passes: int) -> bool:
    """After the first few passes, and again whenever their number has doubled."""
    rounds, rest = divmod(passes, PASSES)
    return rest == 0 and rounds.bit_count() == 1


def ignore_pass() -> None:
    """The tick of a loop that is neither probed nor followed."""


def scope_of(frame: FrameType) -> ScopeKey:
    if frame.f_code.co_name == "<module>":
        return frame.f_globals.get("__name__", "")
    return frame.f_code


def namespaces_of(frame: FrameType) -> Namespaces:
    """A frame's variables as they are now. Before Python 3.13 its locals are a copy, so ask again each time."""
    return frame.f_globals, frame.f_locals
