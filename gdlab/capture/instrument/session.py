"""One run of a script: which of its loops to probe, to follow, or to leave alone.

A loop is first probed for a few passes. If a fit is found in it, it is followed to its end, and into its further runs
if those are only further epochs. Whatever goes wrong in here must never reach the script.
"""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import FrameType
from typing import Any

import numpy as np

from gdlab.capture.instrument.follow import CannotFollow, FitFollower
from gdlab.capture.instrument.helpers import helper_calls
from gdlab.capture.instrument.loop import RunningLoop, namespaces_of
from gdlab.capture.instrument.rewrite import facts_at
from gdlab.capture.search.effort import Effort
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.misses import second_model
from gdlab.capture.search.probe import Pointers, Probe
from gdlab.capture.search.told import fit_as_told
from gdlab.capture.search.variables import carried_variables
from gdlab.capture.sink import MOST_FITS, Ending, Miss, Sink

MOST_PASSES = 48  # to probe, if the first rows of the data are all alike
MOST_PASSES_OF_ONE_CLASS = 768  # ... or if their labels are, as in a table that is sorted by class
FEWEST_PASSES = 3  # a shorter inner loop is probed on into its next run
CHANCES = 2  # for one loop to show a fit


class CaptureSession:
    """Follows one fit at a time. Its dicts and sets of loops go by the number of the loop's site."""

    def __init__(self, sink: Sink, pointers: Pointers) -> None:
        self.sink = sink
        self.pointers = pointers
        self.effort = Effort()
        self.process = os.getpid()
        self.thread = threading.get_ident()
        self.modules: dict[str, dict[str, Any]] = {}  # the globals of the script's own, by name
        self.loops: list[RunningLoop] = []  # the outermost first

        self.probes: dict[int, Probe] = {}
        self.waiting: dict[int, RunningLoop] = {}  # short inner loops whose probes want more passes
        self.unexplained: dict[int, set[str]] = {}  # what each loop changed with no fit, within the outermost loop
        self.failures: Counter[int] = Counter()
        self.dismissed: set[int] = set()

        self.follower: FitFollower | None = None
        self.followed_site: int | None = None
        self.is_following = False  # whether that loop is running now, rather than between epochs
        self.fits = 0

    def enter(self, site: int, frame: FrameType) -> RunningLoop | None:
        """Start to probe a loop, or go on following it."""
        if any(loop.site == site for loop in self.loops):  # its function has called itself
            return None
        is_in_a_fork = self.process != os.getpid()
        is_in_another_thread = self.thread != threading.get_ident()
        if is_in_a_fork or is_in_another_thread:
            return None
        loop = RunningLoop(self, site, frame)
        self.loops.append(loop)
        with self.shielded(loop):
            if self.follower and self.followed_site == site:
                if self.follower.is_next_epoch(loop.read):
                    self.follow(loop)
                    return loop
                self.end_fit("finished")
            if self.fits < MOST_FITS:
                self.start_probing(loop)
        return loop

    def start_probing(self, loop: RunningLoop) -> None:
        if not self.probes:
            helper_calls.latest.clear()
        self.waiting.pop(loop.site, None)
        if loop.site not in self.probes:
            facts = {loop.scope: facts_at(loop.site)}
            probe = Probe(loop.scope, facts, self.pointers, self.effort, self.sink.wants_only_least_squares)
            self.probes[loop.site] = probe
        loop.snapshot = loop.look(self.probes[loop.site])
        loop.tick = loop.probe_pass

    def follow(self, loop: RunningLoop) -> None:
        for other in self.loops:  # they count epochs or fits, not steps
            other.ignore()
        self.probes.clear()
        self.waiting.clear()
        loop.tick = loop.follow_pass
        self.is_following = loop in self.loops

    def decide(self, loop: RunningLoop, is_running: bool = False) -> None:
        """Search a loop's probe. Then follow its fit, probe it further, or count a failure."""
        probe = self.probes.pop(loop.site)
        probe, result = loop.search(probe)
        if isinstance(result, MatchedFit):
            self.begin_fit(loop, probe, result)
            return
        if is_running and self.needs_more_passes(probe, result):
            self.probes[loop.site] = replace(probe)  # a copy forgets its cached properties
            loop.tick = loop.probe_pass
            return
        is_outermost = loop in self.loops[:1]
        told = fit_as_told(probe, is_outermost)
        if told:
            self.begin_fit(loop, probe, told)
            return
        if result:
            self.note_miss(loop, probe, result)
        self.failures[loop.site] += 1
        if self.failures[loop.site] >= self.chances(loop, result):
            self.dismissed.add(loop.site)

    def chances(self, loop: RunningLoop, miss: Miss | None) -> int:
        """A function that fits by an unknown method, such as L1, may be called again for a known one."""
        is_an_inner_loop = any(other.frame is loop.frame for other in self.loops if other is not loop)
        if miss and miss["why"] == "unfamiliar" and not is_an_inner_loop:
            return MOST_FITS
        return CHANCES

    def needs_more_passes(self, probe: Probe, miss: Miss | None) -> bool:
        """Whether the first rows were all alike, or a theta that the user has named may be slow to start."""
        if miss and miss["why"] == "one-class":
            return probe.passes < MOST_PASSES_OF_ONE_CLASS
        if probe.passes >= MOST_PASSES:
            return False
        if miss and miss["why"] != "still":
            return miss["why"] == "one-row"
        return self.pointers.is_complete and any(carried_variables(probe))

    def begin_fit(self, loop: RunningLoop, probe: Probe, fit: MatchedFit) -> None:
        unexplained = self.unexplained.get(loop.site, set())
        has_moved_before = fit.texts & unexplained
        if has_moved_before and not fit.pool.is_fixed:
            self.dismissed.add(loop.site)  # this may be a later epoch, and a trace must not lack its start
            return
        self.end_fit("finished")
        self.fits += 1
        self.failures[loop.site] = 0
        self.follower = FitFollower(probe, fit, self.sink)
        self.followed_site = loop.site
        untraced = second_model(probe, fit.variables)
        if untraced:
            self.sink.miss(untraced)
        self.follow(loop)

    def note_miss(self, loop: RunningLoop, probe: Probe, miss: Miss) -> None:
        self.sink.miss(miss)
        if miss["why"] == "still":
            return
        unexplained = self.unexplained.setdefault(loop.site, set())
        unexplained.update(miss["names"])
        for variable in carried_variables(probe):
            changes_of_each_entry = variable.changes.sum(axis=0)
            if changes_of_each_entry.min() > 1:
                for outer_probe in self.probes.values():
                    outer_probe.moved_by_inner_loop.add(variable.name)

    def leave(self, loop: RunningLoop, interrupted: bool) -> None:
        try:
            if loop.is_probed:
                is_short = self.probes[loop.site].passes < FEWEST_PASSES
                if is_short and len(self.loops) > 1:
                    self.waiting[loop.site] = loop
                    return
                loop.ignore()
                self.decide(loop)
            if self.follower and loop.is_followed:
                loop.ignore()
                self.is_following = False
                loop.namespaces = namespaces_of(loop.frame)
                self.follower.finish_pass(loop.read, interrupted)
                self.follower.step_to_returned(loop.read, loop.returned)
        finally:
            self.loops.remove(loop)
            if not self.loops:
                self.after_outermost_loop(interrupted)

    def leave_all(self, interrupted: bool) -> None:
        """Leave the loops that are still open when the script ends: those of generators that were never finished."""
        for loop in self.loops[::-1]:
            with self.shielded(loop):
                self.leave(loop, interrupted)

    def after_outermost_loop(self, interrupted: bool) -> None:
        """Search the probes that were waiting, and end the fit. No further epoch can follow."""
        while self.waiting and not self.follower:
            _, loop = self.waiting.popitem()
            self.decide(loop)
        self.waiting.clear()
        self.probes.clear()
        self.unexplained.clear()
        self.end_fit("interrupted" if interrupted else "finished")

    def end_fit(self, ending: Ending) -> None:
        follower = self.follower
        self.follower = None
        self.is_following = False
        if follower is None:
            return
        try:
            follower.send(read=None)
        except CannotFollow as stop:
            ending = stop.ending
        self.sink.end(ending)

    @contextmanager
    def shielded(self, loop: RunningLoop) -> Iterator[None]:
        """Keep gdlab's own errors and warnings from the script. A loop that causes one is left alone from then on."""
        try:
            with np.errstate(all="ignore"):
                yield
        except CannotFollow as stop:
            loop.ignore()
            self.end_fit(stop.ending)
        except Exception as error:
            self.give_up(loop, error)
        finally:
            follower_needs_helpers = self.follower and self.follower.needs_helpers
            helper_calls.want(bool(self.probes or follower_needs_helpers))

    def give_up(self, loop: RunningLoop, error: Exception) -> None:
        loop.ignore()
        self.probes.pop(loop.site, None)
        self.dismissed.add(loop.site)
        where = facts_at(loop.site).where
        miss = Miss(loop=where, why="fault", names=[repr(error)], shapes=[], seen="")
        self.sink.miss(miss)
        if self.followed_site == loop.site:
            self.end_fit("lost")
