"""What is wrong with the file rather than with a result: missing functions, bad lines, shared helpers."""

import difflib
import re

from msgspec.structs import replace

from grader.attempt import Attempt, Code
from grader.diagnose.findings import Findings
from grader.diagnose.general import STOPS
from grader.outcome import Failure
from grader.outline import bound_names
from grader.result import Diagnosis, Notice, TaskResult

MAX_NOTICES = 5


def located(diagnosis: Diagnosis, code: Code) -> Diagnosis:
    line = diagnosis.line
    if line is None or not 0 < line <= len(code.source.lines):
        return replace(diagnosis, line=None)
    return replace(diagnosis, where=code.source.where(line), code=code.source.lines[line - 1].strip()[:200])


def why_absent(code: Code, first: Attempt, found: Findings, guarded: bool) -> Diagnosis | None:
    """For a task that has no answer yet, or none that could be loaded."""
    failures = [trial.actual.failure for trial in found.trials]
    if not all(failure and failure.kind in ("todo", "undefined") for failure in failures):
        return None
    failure = failures[0] if failures else None
    if failure and failure.kind == "todo":
        return Diagnosis("todo", "Not written yet.", failure.line)
    name = (
        failure.text if failure and failure.text in found.task.variables else (found.task.variables or [found.name])[0]
    )
    if problem := next((p for p in code.source.problems if p.defines == name), None):
        return Diagnosis("syntax-error", problem.message, problem.line)
    if where := code.source.not_code.get(name):
        return Diagnosis(
            "not-code", f"{name} is written in a text cell ({where}), which never runs. Make it a code cell."
        )
    if code.outline.is_stub(name):
        return Diagnosis("todo", "Not written yet.", code.outline.functions[name].lineno)
    for node, _ in reversed(code.statements):
        broke = first.load_failures.get(node.lineno)
        if broke and broke.kind != "todo" and name in bound_names(node):
            return Diagnosis("exception", f"The line that sets {name} fails. {top_level_text(broke)}", broke.line)
    if failure:
        todo = next((f.line for f in first.load_failures.values() if f.kind == "todo"), code.outline.line_of(name))
        return Diagnosis("todo", f"The script does not set {name} yet.", todo)
    if problem := next(
        (p for p in code.source.problems if re.search(rf"\bdef {name}\b", code.source.lines[p.line - 1])), None
    ):
        return Diagnosis("syntax-error", problem.message, problem.line)
    others = [other for other in code.outline.functions if other not in first.spec.tasks]
    if near := difflib.get_close_matches(name, others, n=1, cutoff=0.7):
        hint = f"`{near[0][1:]}` is inside a class" if near[0].startswith(".") else f"Is `{near[0]}` meant to be it"
        ending = "; define it at the top level too." if near[0].startswith(".") else "? The name must match."
        return Diagnosis("todo", f"There is no function called {name}. {hint}{ending}", code.outline.line_of(near[0]))
    return Diagnosis("todo", f"There is no function called {name}.")


def top_level_text(failure: Failure) -> str:
    if failure.kind in STOPS:
        return STOPS[failure.kind][1]
    if failure.kind == "forbidden":
        return f"It uses {failure.text[:100]}, which this exercise forbids."
    if failure.name == "EOFError":
        return "It waits for input(), which nobody can answer here."
    if failure.name == "SystemExit":
        return "It ends the program."
    return f"{failure.name}: {' '.join(failure.text.split())[:200]}".removesuffix(": ")


def notices_for(code: Code, first: Attempt, tasks: list[TaskResult]) -> list[Notice]:
    reported = {task.diagnosis.line for task in tasks if task.diagnosis}
    found = [(p.line, f"This part was left out. {p.message}") for p in code.source.problems if p.line not in reported]
    for failure in first.load_failures.values():
        # A notebook's own check cells call gdlab.
        ours = failure.kind == "forbidden" and failure.text.startswith(("gdlab", "grader"))
        if failure.kind != "todo" and not ours and failure.line not in reported:
            found.append((failure.line or 0, f"Top-level code failed, and was skipped. {top_level_text(failure)}"))
    for name, line in first.loaded.rebound.items() if first.loaded else []:
        if name in first.spec.tasks:
            found.append(
                (line, f"This gives the name `{name}` to something else. Your function was graded all the same.")
            )
    real = sorted((line, text) for line, text in found if 0 < line <= len(code.source.lines))
    return [Notice(text, line, code.source.where(line)) for line, text in real[:MAX_NOTICES]]


def with_shared_helpers(tasks: list[TaskResult], code: Code) -> list[TaskResult]:
    """Where several tasks fail and all call one helper that no passing task does, send the learner there."""
    failed = [task.name for task in tasks if task.status == "failed"]
    if len(failed) < 2:
        return tasks
    outline = code.outline
    own = {task.name: outline.aliases.get(task.name, task.name) for task in tasks}
    names = {*own, *own.values()}
    helpers = {name: outline.reach(own[name], stop_at=names) & outline.functions.keys() - names for name in own}
    sound = set().union(*(helpers[task.name] for task in tasks if task.status in ("passed", "follow-through")))
    suspects = set().union(*(helpers[name] for name in failed)) - sound
    callers = {helper: [name for name in failed if helper in helpers[name]] for helper in sorted(suspects)}

    results = {task.name: task for task in tasks}
    # Of equally shared helpers, the innermost: the others only pass its result on.
    for helper in sorted(callers, key=lambda h: (-len(callers[h]), len(outline.reach(h) & suspects))):
        group = [name for name in callers[helper] if name in failed]
        if len(group) < 2:
            continue
        line = outline.functions[helper].lineno
        failing = f"{' and '.join(group)} {'both' if len(group) == 2 else 'all'} fail"
        pointer = f"{failing}, and call `{helper.lstrip('.')}` ({code.source.where(line)}). Look there first."
        for name in group:
            task = results[name]
            assert task.diagnosis
            diagnosis = replace(
                task.diagnosis,
                details=[
                    pointer,
                    *task.diagnosis.details,
                ],
            )
            results[name] = replace(task, diagnosis=diagnosis, same_as=None if name == group[0] else group[0])
            failed.remove(name)
    return list(results.values())
