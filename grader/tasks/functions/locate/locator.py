"""Point a failed task's diagnosis at the faulty place, if an experiment proves where that is."""

import ast
from dataclasses import dataclass

from msgspec.structs import replace

from grader.execute.attempt import Attempt, Garbled, Substitution
from grader.execute.executor import Stopped
from grader.records.result import Diagnosis
from grader.tasks.functions.locate.budget import TRIES, TRIES_FOR_A_KNOWN_MISTAKE
from grader.tasks.functions.locate.clues import with_what_was_seen
from grader.tasks.functions.locate.errors import in_plain_words
from grader.tasks.functions.locate.excerpt import Excerpt
from grader.tasks.functions.locate.laboratory import Laboratory
from grader.tasks.functions.locate.search import Mend, Search
from grader.tasks.functions.locate.solution_values import SolutionValues
from grader.tasks.functions.locate.study import Sighting, Study
from grader.tasks.functions.locate.subject import Subject
from grader.tasks.functions.locate.subjects import Subjects
from grader.tasks.functions.locate.syntax import with_syntax_place
from grader.tasks.functions.locate.wording import with_mend
from grader.tasks.functions.observation import Observation
from grader.tasks.functions.runs import FileRuns

# No edit is sought for these: there is no code to edit, or running it again would only be stopped again.
NOT_SOUGHT = ("forbidden", "nested", "not-code", "crash", "output", "constant", "special-case")


@dataclass(frozen=True)
class Located:
    """An earlier task's mistake. It may lie in code that a later task uses too."""

    diagnosis: Diagnosis
    mended_lines: list[str]  # the whole file's
    borrows: bool  # from the solution's text


class Locator:
    """Experiments on one learner's file."""

    def __init__(self, runs: FileRuns, solution_values: SolutionValues, passed: list[str], for_staff: bool) -> None:
        """The tasks that have `passed` must still pass after a mend."""
        self.for_staff = for_staff
        self.runs = runs
        self.cases = runs.cases
        self.solution_values = solution_values
        self.subjects = Subjects(runs, solution_values, passed)
        self.earlier: list[Located] = []
        self.unmended: list[set[ast.stmt]] = []  # the code behind each task for which a search found nothing

    def located(
        self, diagnosis: Diagnosis, observation: Observation, substitution: Substitution | None, within: str
    ) -> Diagnosis:
        """The diagnosis, with what the experiments add. `within` is the task whose code is edited."""
        if diagnosis.id == "syntax-error":
            return with_syntax_place(diagnosis, within, self.runs)
        if diagnosis.our_limit or diagnosis.id in NOT_SOUGHT or not observation.kind.can_be_mended:
            return diagnosis
        subject = self.subjects.subject_of(observation, substitution, self.cases.kinds[within])
        if subject is None or (subject.call.hidden and not self.for_staff):
            return diagnosis

        with self.runs.new_attempt(substitution, self.subjects.needless_statements(subject)) as attempt:
            try:
                return self.after_experiments(diagnosis, subject, attempt)
            except (Stopped, Garbled) as stop:
                attempt.failure_from(stop)  # which notes it, if a busy machine may be the cause
                return diagnosis

    def after_experiments(self, diagnosis: Diagnosis, subject: Subject, attempt: Attempt) -> Diagnosis:
        """Tries are quicker with only a few steps, so long as the code still fails then."""
        shorter = self.subjects.with_fewer_steps(subject, attempt)
        for version in filter(None, [shorter, subject]):
            solution = self.solution_values.on(version.call, version.long_count)
            laboratory = Laboratory(self.runs, attempt, version, solution)
            study = laboratory.study(version.excerpt)
            if laboratory.repeats_the_failure(study):
                return self.after_search(diagnosis, laboratory, study)
        return diagnosis

    def after_search(self, diagnosis: Diagnosis, laboratory: Laboratory, study: Study) -> Diagnosis:
        subject = laboratory.subject
        if subject.may_quote:
            diagnosis = in_plain_words(diagnosis, study, self.runs.code.outline)
        if self.subjects.may_be_in_a_module(study):
            return diagnosis

        laboratory.measure(study)
        start = study.excerpt
        for earlier in self.earlier:
            mended = with_earlier_mend(subject, earlier)
            if mended and laboratory.proves(mended.text):
                return self.with_same_cause(diagnosis, earlier, laboratory)
            start = mended or start
        start_study = study if start is study.excerpt else laboratory.study(start)
        return self.with_own_mend(diagnosis, laboratory, start_study) or with_what_was_seen(diagnosis, study, subject)

    def with_same_cause(self, diagnosis: Diagnosis, earlier: Located, laboratory: Laboratory) -> Diagnosis:
        if not self.holds_in_the_file(earlier.mended_lines, laboratory):
            return diagnosis
        same = earlier.diagnosis
        return replace(diagnosis, located=True, line=same.line, place=same.place, fix=same.fix)

    def with_own_mend(self, diagnosis: Diagnosis, laboratory: Laboratory, study: Study) -> Diagnosis | None:
        subject = laboratory.subject
        statements = set(self.subjects.statements_of(subject.kind))
        if any(earlier <= statements for earlier in self.unmended):
            return None
        reserve = TRIES - TRIES_FOR_A_KNOWN_MISTAKE if diagnosis.known else 0
        search = Search(laboratory, study, reserve=reserve)
        mend = search.mend_of_leftovers() if diagnosis.id == "todo" else search.mend()
        if mend is None:
            if diagnosis.id != "todo" and statements:
                self.unmended.append(statements)
            return None

        sighting = self.sighting_of(mend, laboratory)
        lines = subject.excerpt.whole_file(mend.excerpt.tidied())
        if not self.holds_in_the_file(lines, laboratory):
            return None
        located = with_mend(diagnosis, mend, lines, sighting, subject, self.cases.exercise)
        if subject.call.hidden:  # even the number of a line could be made to spell out a hidden input
            return replace(diagnosis, fix=located.fix)
        self.earlier.append(Located(located, lines, mend.borrows or subject.inherits_secrets))
        return located

    def holds_in_the_file(self, lines: list[str], laboratory: Laboratory) -> bool:
        """Top-level code outside the excerpt could change a task's variables, so for those the whole file is run."""
        subject = laboratory.subject
        if subject.kind.task.is_function:
            return True
        laboratory.attempt.close()  # an executor has one child at a time
        return self.runs.passes_with(lines, subject.kind.name, subject.substitution)

    def sighting_of(self, mend: Mend, laboratory: Laboratory) -> Sighting | None:
        """The value at the mend's first place, beside the right one."""
        step = mend.steps[0]
        edit = step.edit
        if not edit.borrowed:
            return step.sighting or laboratory.sighting(step.study, edit)
        if not laboratory.subject.may_quote:
            return None
        if edit.site is None or edit.right_site is None or step.study.telling_site(edit.site) is not edit.site:
            return None

        # The solution's text stays out of the child whose numbers are shown, so the right value is the solution's own.
        solution = laboratory.solution
        assert solution
        right_value = solution.forms[edit.right_site.number].fingerprint
        if laboratory.preview(step.study, edit.site, 0, [edit.text]) != [right_value]:
            return None
        own = laboratory.sighting(step.study, edit)
        right = self.solution_values.sighting(laboratory.subject.call, solution, edit.right_site)
        return replace(own, other=right.value) if own and right else None


def with_earlier_mend(subject: Subject, earlier: Located) -> Excerpt | None:
    """The subject's code with another task's mend in it, which the subject notes. None if that lies elsewhere."""
    splices = subject.excerpt.splices_towards(earlier.mended_lines)
    if not splices:
        return None
    try:
        mended = subject.excerpt.edited(splices)
    except SyntaxError:  # only a part of that mend lies here
        return None
    subject.earlier_line = earlier.diagnosis.line
    subject.inherits_secrets |= earlier.borrows
    return mended
