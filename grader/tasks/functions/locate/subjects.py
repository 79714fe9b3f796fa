"""Choose what to experiment on: which of a file's statements, and which case."""

import ast
import dataclasses
from contextlib import suppress

from grader.execute.attempt import Attempt, Substitution, is_inert
from grader.tasks.functions.calls import Call
from grader.tasks.functions.kinds import Kind
from grader.tasks.functions.locate.excerpt import FileExcerpt, code_of
from grader.tasks.functions.locate.quick_text import FEW_STEPS
from grader.tasks.functions.locate.solution_values import SolutionValues
from grader.tasks.functions.locate.study import Study
from grader.tasks.functions.locate.subject import Subject, statements_for
from grader.tasks.functions.long_run import call_with_steps, steps_asked
from grader.tasks.functions.observation import Observation, Trial
from grader.tasks.functions.runs import FileRuns
from grader.tasks.notices import own_modules

MAX_EXCERPT = 20_000  # characters of code behind one task


class Subjects:
    """Makes the subject for each failed task of one file."""

    def __init__(self, runs: FileRuns, solution_values: SolutionValues, passed: list[str]) -> None:
        self.runs = runs
        self.cases = runs.cases
        self.code = runs.code
        self.solution_values = solution_values
        self.passed = passed

    def subject_of(self, observation: Observation, substitution: Substitution | None, edited: Kind) -> Subject | None:
        """None if there is nothing to experiment on."""
        trial = trial_to_mend(observation)
        if trial is None:
            return None
        statements = self.statements_of(edited)
        excerpt = None
        with suppress(SyntaxError, ValueError):  # it holds a notebook's magic, say
            excerpt = FileExcerpt(self.code.source.lines, statements)
        if not statements or excerpt is None or len(excerpt.text) > MAX_EXCERPT:
            return None

        kind = observation.kind
        calls = self.cases.calls(kind.name)
        long_runs = [failure.call for failure in observation.failures if failure.call.is_long_run]
        users = self.other_users(statements, excerpt)
        others = dict.fromkeys([edited.name, *users])
        others.pop(kind.name, None)
        calls_to_pass: list[list[Call]] = [calls.judged + long_runs]
        calls_to_pass += [self.cases.calls(name).judged for name in others]
        subject = Subject(kind, self.code.source, excerpt, trial, calls_to_pass, self.cases.trial, substitution)
        subject.repeats = trial.call is calls.again
        subject.raises = any(node.lineno in self.runs.first.load_failures for node in statements)
        subject.working_lines = self.working_lines(users, excerpt)
        return subject

    def working_lines(self, users: list[str], excerpt: FileExcerpt) -> set[int]:
        """The lines that other tasks pass with, and those that the solution has too."""
        lines = set()
        for number, text in zip(excerpt.line_numbers, excerpt.lines):
            if code_of(text) in self.solution_values.lines:
                lines.add(number)
        for name in users:
            kind = self.cases.kinds[name]
            nodes: list[ast.stmt] = [node for node in self.statements_of(kind) if not isinstance(node, ast.ClassDef)]
            used = self.code.outline.needed_by(kind.entries)
            nodes += [node for other, node in self.code.outline.functions.items() if "." in other and other in used]
            for node in nodes:
                lines.update(range(node.lineno, (node.end_lineno or 0) + 1))
        return lines

    def statements_of(self, kind: Kind) -> list[ast.stmt]:
        """The code behind a task, without the other tasks' functions, which are judged by themselves."""
        others = [name for name in self.cases.kinds if name != kind.name and self.cases.is_function(name)]
        statements = statements_for(kind, self.code.outline, others)
        return [node for node in statements if node not in self.runs.first.skip]

    def other_users(self, statements: list[ast.stmt], excerpt: FileExcerpt) -> list[str]:
        """The tasks that pass with some of these statements. A mend must not break them."""
        users = []
        for name in self.passed:
            kind = self.cases.kinds[name]
            can_be_read = set(kind.task.variables) <= set(excerpt.defined)
            if can_be_read and not set(statements).isdisjoint(self.statements_of(kind)):
                users.append(name)
        return users

    def needless_statements(self, subject: Subject) -> list[ast.stmt]:
        """The top-level code that need not run before the experiments. A task of variables brings all its own."""
        if subject.kind.task.is_function:
            functions = list(filter(self.cases.is_function, self.cases.kinds))
            return [*self.runs.demo_statements(functions), *self.runs.first.skip]
        statements = self.code.outline.tree.body
        return [node for node in statements if isinstance(node, ast.Expr | ast.For | ast.While) and not is_inert(node)]

    def with_fewer_steps(self, subject: Subject, attempt: Attempt) -> Subject | None:
        """The same subject with only a few steps, if it has many."""
        if subject.repeats or subject.trial.actual.failure or subject.kind.task.check:
            return None
        if not subject.kind.task.is_function:
            short_run = self.solution_values.short_run(subject.call)
            if short_run is None:
                return None
            trial = dataclasses.replace(subject.trial, expected=short_run.outcome)
            return dataclasses.replace(subject, trial=trial, long_count=short_run.long_count)

        if (steps_asked(subject.call) or 0) <= 2 * FEW_STEPS:
            return None
        call = call_with_steps(subject.call, FEW_STEPS, may_stop=True)
        if not self.cases.can_answer(call):
            return None
        [outcome] = subject.kind.observe(attempt, [call])
        trial = self.cases.trial(call, outcome)
        return dataclasses.replace(subject, trial=trial) if trial.wrong and not outcome.failure else None

    def may_be_in_a_module(self, study: Study) -> bool:
        """Whether a call into one of the learner's other files gave a doubtful value.

        Those files are not edited, so a mend here could only make up for a mistake there.
        """
        if not self.code.has_modules:
            return False
        names = names_from(own_modules(self.code), self.code.outline.tree)
        for site in study.sites.all:
            if isinstance(site.node, ast.Call):
                callee, _, _ = study.excerpt.source(site.node.func).partition(".")
                is_own = callee in names or ("*" in names and callee not in self.code.outline.last_binding)
                if is_own and (not study.is_right(site) or site is study.failed_site):
                    return True
        return False


def trial_to_mend(observation: Observation) -> Trial | None:
    """The smallest visible case that fails, or else a hidden one. None if the code was waiting, or crashed."""
    changing = [trial for trial in observation.trials if trial.actual.changed and observation.pays_for_change]
    trials = [*observation.visible_failures, *changing, *observation.failures]
    if not trials:
        return None
    failure = trials[0].actual.failure
    if failure and failure.stopped and failure.kind not in ("cpu", "memory"):
        return None
    return trials[0]


def names_from(modules: set[str], tree: ast.Module) -> set[str]:
    """The names that a file's imports take from these modules. They may include "*"."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] in modules:
            names.update(alias.asname or alias.name for alias in node.names)
        elif isinstance(node, ast.Import):
            own = [alias for alias in node.names if alias.name.partition(".")[0] in modules]
            names.update(alias.asname or alias.name.partition(".")[0] for alias in own)
    return names
