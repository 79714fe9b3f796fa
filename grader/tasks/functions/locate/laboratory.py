"""Where versions of a learner's code are tried: a confined child of its own."""

import ast
from collections.abc import Sequence
from typing import Any, TypeVar

from grader.execute.attempt import Attempt, Garbled, require_outcomes
from grader.records.outcome import Outcome
from grader.tasks.functions.calls import Call
from grader.tasks.functions.locate.budget import TRIES_PER_CHECK, Allowed, Budget, Usage
from grader.tasks.functions.locate.edits.edit import Edit
from grader.tasks.functions.locate.excerpt import Excerpt
from grader.tasks.functions.locate.quick_text import quick_text
from grader.tasks.functions.locate.sites import Site, Sites
from grader.tasks.functions.locate.solution_values import SolutionRun
from grader.tasks.functions.locate.study import Run, Sighting, SiteLog, Study
from grader.tasks.functions.locate.subject import Subject, global_names, imported_names
from grader.tasks.functions.observation import Observation
from grader.tasks.functions.runs import FileRuns

Reply = TypeVar("Reply")


class Previewed(Usage, frozen=True):
    ran_away: bool
    fingerprints: list[str]


class Laboratory:
    """Tries versions of the code behind one task. Raises Stopped or Garbled if the child is lost."""

    def __init__(self, runs: FileRuns, attempt: Attempt, subject: Subject, solution: SolutionRun) -> None:
        self.cases = runs.cases
        self.outline = runs.code.outline
        self.attempt = attempt
        self.subject = subject
        self.known = solution.known
        self.solution = solution.study
        self.budget = Budget(subject.call, self.known.lines, self.cases.exercise.spec.seconds, subject.long_count)
        self.has_secrets = False  # whether the child has had a hidden input, or any of the solution's text
        self._begin()

    def study(self, excerpt: Excerpt) -> Study:
        """Run a version, and watch its values."""
        sites = Sites(excerpt, imported_names(self.outline))
        log = self.ask(
            "record",
            SiteLog,
            self.budget.for_study(),
            text=self._quick(sites.text_watching(sites.all)),
            roots=[root.number for root in sites.roots],
            names=global_names(self.outline, self.cases.kinds),
            pieces=False,
        )
        self.budget.pay_for_study()
        return Study(sites, log, self.known)

    def repeats_the_failure(self, study: Study) -> bool:
        """Whether the excerpt fails as the file does. If not, the fault lies elsewhere, and no mend here shows it."""
        if not self.subject.fails_as_in_the_file(study.log.summary):
            return False
        return not self.subject.long_count or not self.passes(study.excerpt.text, hidden=False)

    def measure(self, study: Study) -> None:
        """Find what the unedited code needs, and so what an edited version may use."""
        text = study.excerpt.text
        run = self.ask("measure", Run, self.budget.for_study(), text=self._quick(text))
        self.budget.fit_to(text, run, run.summary.failure, study.made_numbers)

    def preview(self, study: Study, site: Site, visit: int, texts: list[str]) -> list[str]:
        """The fingerprints that these expressions would have in a site's place. The last ones may be missing."""
        texts = texts[: self.budget.previews_left]
        if not texts:
            return []
        previewed = self.ask(
            "preview",
            Previewed,
            self.budget.for_previews(len(texts), study.log.lines),
            text=self._quick(study.sites.text_watching([site])),
            site=site.number,
            visit=visit,
            others=list(map(self._quick, texts)),
            may_loop=may_loop(" ".join(texts), study, site),
        )
        self.budget.pay_for_previews(len(texts), previewed, previewed.ran_away)
        return previewed.fingerprints

    def runs_of(self, texts: Sequence[str]) -> list[Run]:
        """What comes of each version, as far as the budget goes."""
        runs: list[Run] = []
        while len(runs) < len(texts) and self.budget.tries_left > 0:
            waiting = list(map(self._quick, texts[len(runs) :]))
            allowed = self.budget.for_try()
            new = self.ask(
                "attempt", list[Run], allowed, len(waiting), texts=waiting, most_lines=self.budget.lines_left
            )
            if not 0 < len(new) <= len(waiting):
                raise Garbled
            for run in new:
                self.budget.pay_for_try(run, run.ran_away)
                self.budget.tries_left -= TRIES_PER_CHECK if self.subject.kind.task.check else 0
            runs += new
        return runs

    def proves(self, text: str) -> bool:
        return self.passes(text, hidden=False) and self.passes(text, hidden=True)

    def passes(self, text: str, hidden: bool) -> bool:
        """The proof, on the visible cases or the hidden: this version passes, and so do the tasks that did before."""
        for all_calls in self.subject.calls_to_pass:
            calls = [call for call in all_calls if call.hidden == hidden]
            if calls and not self._observation(text, calls).passed:
                return False
        return True

    def right_parts(self, text: str) -> set[int]:
        """The places of the task's values that this version gets right on every case."""
        return self._observation(text, self.subject.calls_to_pass[0]).right_parts

    def sighting(self, study: Study, edit: Edit) -> Sighting | None:
        """The value at an edit's place, and what the edit makes it. None if there is none that may be shown."""
        site = study.telling_site(edit.site) if edit.site else None
        if site is None or not self.subject.may_quote:
            return None
        if self.has_secrets:  # the code could put them into the numbers
            self.attempt.close()
            self._begin()
        inner_nodes = [inner.node for inner in study.sites.inside(site.node)]
        return self.ask(
            "contrast",
            Sighting | None,  # type: ignore[arg-type]
            self.budget.for_sighting(),
            text=study.sites.text_watching([site]),
            site=site.number,
            other=None if edit.borrowed else study.excerpt.source_with(site.node, edit.splices),
            names=[node.id for node in inner_nodes if isinstance(node, ast.Name)],
        )

    def ask(self, method: str, reply: type[Reply], allowed: Allowed, runs: int = 1, **arguments: Any) -> Reply:
        """Send one request to the runner's Experiments."""
        limit = allowed.seconds * runs
        return self.attempt.ask("experiment", reply, limit, method=method, **allowed._asdict(), **arguments)

    def _quick(self, text: str) -> str:
        return quick_text(text, self.subject.long_count)

    def _begin(self) -> None:
        self.attempt.load()
        self.attempt.ask("begin_experiments", type(None), **self.subject.for_runner())
        self.has_secrets = not self.subject.may_quote

    def _observation(self, text: str, calls: list[Call]) -> Observation:
        self.has_secrets |= any(call.hidden for call in calls) or self.subject.inherits_secrets
        name = calls[0].task
        allowed = self.budget.for_proof(text, calls)
        outcomes = self.cases.kinds[name].observe(EditedFile(self, text, allowed), calls)
        observation = self.cases.observation(name, calls, outcomes)
        if not observation.passed:
            self.budget.pay_for_failed_proof(calls, allowed, observation.stopped)
        return observation


def may_loop(text: str, study: Study, site: Site) -> bool:
    """Whether some expressions hold a comprehension, or could call the learner's own code."""
    for name, form in study.scope(site.statement).items():
        if form.kind in ("function", "other") and (f"{name}(" in text or f"{name}." in text):
            return True
    return " for " in text


class EditedFile:
    """A LoadedFile whose values come from an edited version."""

    def __init__(self, laboratory: Laboratory, text: str, allowed: Allowed) -> None:
        self.laboratory = laboratory
        self.text = text
        self.allowed = allowed

    def call(self, name: str, cases: list[list[Any]], parts: int, watch: str) -> list[Outcome]:
        request: dict[str, Any] = {"text": self.text, "name": name, "cases": cases, "parts": parts, "watch": watch}
        outcomes = self.laboratory.ask("call", list[Outcome], self.allowed, **request)
        require_outcomes(outcomes, len(cases), parts)
        return outcomes

    def read(self, variables: list[str], in_full: bool) -> Outcome:
        outcome = self.laboratory.ask(
            "read", Outcome, self.allowed, text=self.text, variables=variables, in_full=in_full
        )
        require_outcomes([outcome], 1, len(variables))
        return outcome
