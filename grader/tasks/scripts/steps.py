"""Judge the steps that a script's loop took."""

import ast
import re
from functools import partial

import numpy as np

from gdlab.capture.report import why_missed
from gdlab.capture.sink import FileLine, Miss
from gdlab.core.difference import close
from gdlab.core.objective import Array
from gdlab.text import counted
from gdlab.trace import CodeLine
from gdlab.trace.compare import describe_move
from grader.records.result import Diagnosis, WrongStep
from grader.tasks.scripts.claims import claim_of
from grader.tasks.scripts.fits import Fit
from grader.tasks.scripts.lab import Lab
from grader.tasks.scripts.late_faults import hidden_fault
from grader.tasks.scripts.signatures import alike, signature
from grader.tasks.scripts.verdict import Verdict, line_with, unjudged
from grader.tasks.scripts.work import Seen, Work
from grader.tasks.showing import compared
from grader.tasks.wrong_step import for_json

REPLAYED = 20  # steps after the first wrong one
MAX_REPLAYED_NUMBERS = 100_000
WRONG_COUNT_SHARE = 0.5
SETTLED = 2e-3  # how near to the last theta a loop may stop early


def judge_steps(work: Work) -> Verdict:
    resembles = partial(alike, work, signature("steps", work))
    if not work.seen:
        return Verdict(no_descent(work), resembles=resembles)
    lab, fit, file = work.lab, work.seen.fit, work.source.name
    step = lab.first_wrong_step(fit)
    if step is None and (fit.steps == lab.steps or stops_when_settled(work, fit)):
        return Verdict(hidden_fault(work, fit))
    if limit := limit_on_steps(work, fit, step):
        return Verdict(limit)
    if step is None:
        message = f"Each step is right, but the loop takes {counted(fit.steps, 'step')}, and should take {lab.steps:,}."
        diagnosis = Diagnosis("length" if fit.finished else "todo", message, fit.line("loop", file))
        return Verdict(diagnosis, WRONG_COUNT_SHARE * fit.finished, resembles if fit.finished else None)
    right = lab.right_thetas(fit)
    if step < 0:
        details = compared("start", fit.thetas[0], right[0])
        line = line_with(work, rf"{re.escape(fit.found['names'].get('theta', '').split(',')[0])}\b.*=")
        return Verdict(Diagnosis("start", "Theta does not start where the lab says.", line, details=details))

    move = describe_move(fit.thetas[step : step + 2], right[step : step + 2], lab.tolerance.relative, *fit.X.shape)
    kind, message, role = move.kind, f"Step {step} goes wrong: {move.message}", "gradient"
    if fit.found["batch_size"]:
        kind, message, role = "batch", "Each step uses only some of the rows. This lab uses all of them.", "loop"
    elif fit.departure:
        kind, message, role = fit.departure.kind, fit.departure.message, "next_theta"
    elif (rate := fit.found["alpha"]) and not np.isclose(rate, lab.alpha) and is_the_rate(work, fit, rate):
        name = fit.found["names"].get("alpha")
        line = (line_with(work, rf"{re.escape(name)} *=") if name else None) or fit.line("next_theta", file)
        message = f"The learning rate is {rate:.6g}, and should be {lab.alpha:.6g}."
        return Verdict(Diagnosis("rate", message, line, wrong_step=replay(work, fit, right, step, move.message)))
    line = fit.line(role if role in fit.found["lines"] or role == "loop" else "next_theta", file)
    details = [f"First wrong step: step {step}, update: {move.message}"]
    details += compared("theta", fit.thetas[step + 1], right[step + 1])
    wrong_step = replay(work, fit, right, step, move.message)
    return Verdict(Diagnosis(kind, message, line, details=details, wrong_step=wrong_step), resembles=resembles)


def is_the_rate(work: Work, fit: Fit, rate: float) -> bool:
    """Half the rate takes the same steps as half the gradient. Only the script's own variables say which it is."""
    right_gradient = "gradient" in fit.found["recorded"] and fit.found["convention"] == work.lab.convention
    return "alpha" in fit.found["names"] or (right_gradient and bool(np.isclose(work.run.script.literals, rate).any()))


def has_settled(lab: Lab, fit: Fit) -> bool:
    """Whether it ends with theta as good as there."""
    return fit.finished and bool(close(fit.thetas[-1], lab.right_thetas(fit)[-1], SETTLED).all())


def stops_when_settled(work: Work, fit: Fit) -> bool:
    """At a lower rate it must go on until it settles again, or to the lab's last step. A cap would stop it sooner."""
    lab = work.lab
    if fit.steps > lab.steps or not has_settled(lab, fit) or not work.slower:
        return False
    slow = work.slower.fit
    return slow.steps == lab.steps or (fit.steps < slow.steps < lab.steps and has_settled(lab, slow))


def limit_on_steps(work: Work, fit: Fit, wrong_step: int | None) -> Diagnosis | None:
    """The loop takes too few steps, but gdlab cannot tell that this is a mistake."""
    lab, line = work.lab, work.loop_line
    missing = lab.steps - fit.steps
    if missing <= 0 or not fit.finished:
        return None
    seen = f"The loop takes {fit.steps:,} of the lab's {lab.steps:,} steps."
    if wrong_step == -1:
        rest = lab.right_thetas(fit)[missing:]
        if lab.same(fit.thetas, rest):
            return unjudged("untraced", f"{seen} It starts where the others lead, but gdlab did not see them.", line)
    if wrong_step is None and not work.slower and has_settled(lab, fit):
        return unjudged("unproven", f"{seen} gdlab could not lower its rate, to see if it stops on settling.", line)
    if wrong_step is None and work.slower and reports_further_steps(work, work.slower):
        return unjudged("untraced", f"{seen} The script's theta has had the others too, unseen by gdlab.", line)
    return None


def reports_further_steps(work: Work, slower: Seen) -> bool:
    """Whether the slowed script gives the theta of all the lab's steps, and not the one at which its loop ended."""
    lab = work.lab.slowed(slower.slowing)
    after_all, after_loop = lab.right_thetas(slower.fit)[-1], slower.fit.thetas[-1]
    claims = [claim_of(slower, "theta", source) for source in ("printed", "variables")]
    return any(
        claim.holds(after_all, lab.tolerance) and not claim.holds(after_loop, lab.tolerance)
        for claim in claims
        if claim
    )


def replay(work: Work, fit: Fit, right: Array, step: int, message: str) -> WrongStep | None:
    end = min(step + 1 + REPLAYED, len(fit.thetas), len(right))
    if fit.X.size + right[:end].size > MAX_REPLAYED_NUMBERS or not np.isfinite(right[:end]).all():
        return None
    settings = fit.X.tolist(), fit.y.tolist(), work.lab.alpha, work.lab.convention
    return WrongStep(step, "next_theta", message, *settings, for_json(fit.thetas[:end]), right[:end].tolist())


def no_descent(work: Work) -> Diagnosis:
    """Any script has loops that merely change numbers, so one that looks like a fit gone wrong comes first."""
    source = work.source
    misses = sorted(work.run.misses, key=lambda miss: miss["why"] in ("shape", "not-finite"))
    if not misses or not is_readable(miss := misses[-1]):
        loops = any(isinstance(node, ast.For | ast.While) for node in ast.walk(source.tree))
        question = "Does your loop run, and is the update of theta inside it?" if loops else ""
        return Diagnosis("todo", f"No loop of gradient descent runs in the script yet. {question}".strip())

    def is_here(line: FileLine) -> bool:
        return line[0] == source.name and 0 < line[1] <= len(source.lines)

    def code_at(line: FileLine) -> CodeLine:
        return CodeLine(source.where(line[1]) if is_here(line) else f"line {line[1]} of a module", "")

    message = f"No descent could be followed. {why_missed(miss, code_at)[:500]}"
    kind = {"shape": "shape", "not-finite": "nan"}.get(miss["why"], "no-descent")
    return Diagnosis(kind, message, miss["loop"][1] if is_here(miss["loop"]) else None)


def is_readable(miss: Miss) -> bool:
    return miss["why"] != "shape" or len(miss["shapes"]) == 2
