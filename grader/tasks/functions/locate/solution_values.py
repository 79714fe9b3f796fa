"""What the solution works out on its way to a result. A bundle has only the fingerprints, and none of the text."""

from dataclasses import dataclass
from functools import cached_property

import msgspec

from grader.execute.runner.experiments import Experiments
from grader.exercise.stored_key import KnownValues
from grader.records.outcome import Outcome
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases, fault_in
from grader.tasks.functions.locate.excerpt import FileExcerpt, code_of
from grader.tasks.functions.locate.quick_text import quick_text
from grader.tasks.functions.locate.sites import Site, Sites, number_in
from grader.tasks.functions.locate.study import Run, Sighting, SiteLog, Study
from grader.tasks.functions.locate.subject import experiments_on, global_names, imported_names, statements_for
from grader.tasks.functions.staff_code import SPARE_SECONDS, undisturbed

ENDLESS = 10**12  # lines of fuel
LEAST_LONG_COUNT = 20
MAX_COUNTS = 4  # numbers that are tried as the number of steps


@dataclass(frozen=True)
class SolutionRun:
    """The solution on one case."""

    known: KnownValues
    study: Study | None  # None in a bundle


@dataclass(frozen=True)
class ShortRun:
    """What the solution leaves in a task's variables, with a few steps in place of `long_count`."""

    long_count: int
    outcome: Outcome


class SolutionValues:
    """Watches the solution on each case that is asked for, once. It is trusted, so it runs right here."""

    def __init__(self, cases: Cases) -> None:
        self.cases = cases
        self.solution = cases.exercise.solution
        self.seconds = cases.exercise.spec.seconds + SPARE_SECONDS
        self._runs: dict[tuple[str, str, int], SolutionRun] = {}
        self._short_runs: dict[str, ShortRun | None] = {}

    def on(self, call: Call, long_count: int = 0) -> SolutionRun:
        entry = (call.task, call.name, long_count)
        if entry not in self._runs:
            if self.solution:
                self._runs[entry] = self._watched(call, long_count)
            else:
                self._runs[entry] = SolutionRun(self.cases.key.stored_values(call.task, call.name), None)
        return self._runs[entry]

    @cached_property
    def lines(self) -> set[str]:
        """Without their comments and indents."""
        return set(map(code_of, self.solution.lines)) if self.solution else set()

    def sighting(self, call: Call, study: Study, site: Site) -> Sighting | None:
        """The first value of one of the solution's sites."""
        arguments = {"text": study.sites.text_watching([site]), "site": site.number, "other": None, "names": []}
        reply = self._ask(call, study.sites, "contrast", **arguments)
        return msgspec.convert(reply, Sighting | None)

    def short_run(self, call: Call) -> ShortRun | None:
        """For a task of variables, whose number of steps is no argument. None unless one number makes it long."""
        if call.task not in self._short_runs:
            self._short_runs[call.task] = self._shortened(call) if self.solution else None
        return self._short_runs[call.task]

    def _shortened(self, call: Call) -> ShortRun | None:
        sites = self._sites(call)
        text = sites.excerpt.text
        numbers = {number_in(site.node) or 0 for site in sites.all}
        counts = [number for number in numbers if type(number) is int and number >= LEAST_LONG_COUNT]
        all_lines = self._lines(call, sites, text) if counts else 0
        for count in sorted(counts, reverse=True)[:MAX_COUNTS]:
            short_text = quick_text(text, count)
            if 2 * self._lines(call, sites, short_text) < all_lines:
                variables = self.cases.kinds[call.task].task.variables
                outcome = msgspec.convert(
                    self._ask(call, sites, "read", text=short_text, variables=variables, in_full=False), Outcome
                )
                if not fault_in(outcome) and outcome.is_finite:
                    return ShortRun(count, outcome)
        return None

    def _lines(self, call: Call, sites: Sites, text: str) -> int:
        return msgspec.convert(self._ask(call, sites, "measure", text=text), Run).lines

    def _sites(self, call: Call) -> Sites:
        assert self.solution
        outline = self.solution.outline
        statements = statements_for(self.cases.kinds[call.task], outline, stop_at=())
        return Sites(FileExcerpt(self.solution.lines, statements), imported_names(outline))

    def _watched(self, call: Call, long_count: int) -> SolutionRun:
        assert self.solution
        sites = self._sites(call)
        text = quick_text(sites.text_watching(sites.all), long_count)
        roots = [root.number for root in sites.roots]
        names = global_names(self.solution.outline, ())
        reply = self._ask(call, sites, "record", text=text, roots=roots, names=names, pieces=True)
        log = msgspec.convert(reply, SiteLog)
        whole = set(log.fingerprints)
        known = KnownValues(sorted(whole), sorted(set(log.pieces) - whole), log.lines)
        return SolutionRun(known, Study(sites, log, known))

    def _ask(self, call: Call, sites: Sites, method: str, **arguments: object) -> object:
        subject = experiments_on(self.cases.kinds[call.task], [call], sites.excerpt.defined)
        experiments = Experiments(self.cases.staff_file().program, **subject)
        try:
            with undisturbed(self.cases.exercise):
                return getattr(experiments, method)(fuel=ENDLESS, seconds=self.seconds, **arguments)
        finally:
            experiments.restore()
