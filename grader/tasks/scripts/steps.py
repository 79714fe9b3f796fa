"""Judge the steps that a script's loop took."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from gdlab.capture.report import why_missed
from gdlab.capture.sink import FileLine, Miss
from gdlab.core.difference import close
from gdlab.core.measures import THETA
from gdlab.core.objective import Array
from gdlab.text import counted
from gdlab.trace import CodeLine
from gdlab.trace.compare import describe_move
from grader.records.result import Diagnosis, WrongStep
from grader.tasks.scripts.all_runs import ChosenRun, ScriptRuns
from grader.tasks.scripts.claims import claim_of
from grader.tasks.scripts.descents import TracedDescent
from grader.tasks.scripts.judgement import Judgement, unjudged
from grader.tasks.scripts.lab import WRONG_START, LabDescent
from grader.tasks.scripts.late_faults import hidden_fault
from grader.tasks.scripts.lines import line_that_set
from grader.tasks.scripts.signatures import BROKEN_FIT, signatures_match, steps_signature
from grader.tasks.showing import compared
from grader.tasks.wrong_step import for_json

REPLAYED_STEPS = 20  # after the first wrong one
MAX_REPLAYED_NUMBERS = 100_000
MAX_EXPLANATION = 500  # characters, on why a loop held no descent
WRONG_COUNT_SHARE = 0.5
SETTLED = 2e-3  # how near to the last theta a loop may stop early
DIAGNOSIS_OF_MISS = {"shape": "shape", "not-finite": "nan"}


def judge_steps(runs: ScriptRuns) -> Judgement:
    lab = runs.lab
    resembles = partial(signatures_match, lab, steps_signature(runs))
    if not runs.chosen:
        return Judgement(no_descent(runs), resembles=resembles)

    descent = runs.chosen.descent
    step = lab.first_wrong_step(descent)
    if step is None and takes_enough_steps(runs, descent):
        return Judgement(hidden_fault(runs, descent))
    limit = limit_on_steps(runs, descent, step)
    if limit:
        return Judgement(limit)

    if step is None:
        diagnosis = with_count(wrong_count(runs, descent), lab, descent)
        if not descent.finished:
            return Judgement(diagnosis)
        return Judgement(diagnosis, WRONG_COUNT_SHARE, resembles)
    if step == WRONG_START:
        return Judgement(with_count(wrong_start(runs, descent), lab, descent))
    diagnosis = wrong_move(runs, descent, step)
    if has_wrong_rate(runs, descent):
        diagnosis = wrong_rate(runs, descent, diagnosis.wrong_step)
        return Judgement(with_count(diagnosis, lab, descent))
    return Judgement(with_count(diagnosis, lab, descent), resembles=resembles)


def takes_enough_steps(runs: ScriptRuns, descent: TracedDescent) -> bool:
    """Whether the loop takes the lab's number of steps, or stops sooner because theta has settled."""
    lab = runs.lab
    if descent.steps == lab.steps:
        return True
    if descent.steps > lab.steps or not has_settled(lab, descent):
        return False
    if not runs.slower:
        return False
    # At a lower rate it must go on until it settles again, or to the lab's last step. A cap would stop it sooner.
    slow = runs.slower.descent
    if slow.steps == lab.steps:
        return True
    goes_further = descent.steps < slow.steps < lab.steps
    return goes_further and has_settled(lab, slow)


def has_settled(lab: LabDescent, descent: TracedDescent) -> bool:
    """Whether it ends very near to the lab's last theta."""
    if not descent.finished:
        return False
    expected = lab.expected_thetas(descent)[-1]
    is_near = close(descent.last_theta, expected, SETTLED)
    return bool(is_near.all())


def wrong_count(runs: ScriptRuns, descent: TracedDescent) -> Diagnosis:
    made = counted(descent.steps, "update")
    message = f"The loop makes {made}, and should make {runs.lab.steps:,}. As far as both go, the steps agree."
    kind = "length" if descent.finished else "todo"
    return Diagnosis(kind, message, runs.loop_line)


def with_count(diagnosis: Diagnosis, lab: LabDescent, descent: TracedDescent) -> Diagnosis:
    """Add a number of updates that is not the lab's to the details, which a known mistake's words do not replace."""
    if descent.steps == lab.steps or not descent.finished:
        return diagnosis
    count = f"Updates made: {descent.steps:,}. The lab makes {lab.steps:,}."
    return replace(diagnosis, details=[*diagnosis.details, count])


def wrong_start(runs: ScriptRuns, descent: TracedDescent) -> Diagnosis:
    actual = descent.thetas[0]
    expected = runs.lab.expected_thetas(descent)[0]
    furthest = np.abs(actual - expected).argmax()
    line = line_of_setting(runs, descent, "theta", actual[furthest])
    message = "Theta does not start where the lab says."
    details = compared("start", actual, expected)
    return Diagnosis("start", message, line or runs.loop_line, details=details)


def line_of_setting(runs: ScriptRuns, descent: TracedDescent, role: str, number: float) -> int | None:
    """The line that left this number in the variable for "theta" or "alpha", before the descent began."""
    names = descent.name_of(role).split(", ")
    statement = runs.original.report.statement_of(descent)
    return line_that_set(runs, names, number, before=statement)


def wrong_move(runs: ScriptRuns, descent: TracedDescent, step: int) -> Diagnosis:
    """Say what is wrong with the first wrong step, at the line where that was seen."""
    lab = runs.lab
    expected = lab.expected_thetas(descent)
    before_and_after = slice(step, step + 2)
    actual_pair = descent.thetas[before_and_after]
    expected_pair = expected[before_and_after]
    move = describe_move(actual_pair, expected_pair, lab.tolerance.relative)

    departure = descent.departure
    kind = departure.kind if departure else move.kind
    message = f"Step {step} goes wrong: {move.message}"
    role = "next_theta"
    if descent.header["batch_size"]:
        kind = "batch"
        message = "Each step uses only some of the rows. This lab uses all of them."
        role = "loop"
    elif departure:
        message = f"Step {departure.step}: {departure.message}"
    elif has_other_gradient(lab, descent):
        message = f"{message} The gradient is already wrong on this line."
        role = "gradient"

    line = descent.line_of(role, runs.source.name)
    details = [f"First wrong step: step {step}, update: {move.message}"]
    details += compared("theta", actual_pair[1], expected_pair[1])
    replay = for_replay(lab, descent, expected, step, move.message)
    return Diagnosis(kind, message, line, details=details, wrong_step=replay)


def has_other_gradient(lab: LabDescent, descent: TracedDescent) -> bool:
    """Whether the rate is the lab's, and a variable was seen to hold the gradient with another factor in front."""
    header = descent.header
    if "gradient" not in header["recorded"] or "gradient" not in header["lines"]:
        return False
    has_lab_rate = np.isclose(header["alpha"] or 0, lab.rule.alpha)
    return bool(has_lab_rate) and header["convention"] != lab.objective.gradient_scale


def has_wrong_rate(runs: ScriptRuns, descent: TracedDescent) -> bool:
    """Whether a wrong step is due to the rate.

    Half the rate takes the same steps as half the gradient. Only the script's own variables say which it is.
    """
    header = descent.header
    lab = runs.lab
    rate = header["alpha"]
    if header["batch_size"] or descent.departure:
        return False
    if not rate or np.isclose(rate, lab.rule.alpha):
        return False
    if "alpha" in header["names"]:
        return True
    if "gradient" not in header["recorded"]:
        return False
    if header["convention"] != lab.objective.gradient_scale:
        return False
    is_the_rate = np.isclose(runs.script.literals, rate)
    return bool(is_the_rate.any())


def wrong_rate(runs: ScriptRuns, descent: TracedDescent, replay: WrongStep | None) -> Diagnosis:
    rate = descent.header["alpha"]
    assert rate
    line = line_of_setting(runs, descent, "alpha", rate)
    if not line:
        line = descent.line_of("next_theta", runs.source.name)
    message = f"The learning rate is {rate:.6g}, and should be {runs.lab.rule.alpha:.6g}."
    if replay:
        replay = replace(replay, own_alpha=rate)
    return Diagnosis("rate", message, line, wrong_step=replay)


def for_replay(lab: LabDescent, descent: TracedDescent, expected: Array, step: int, message: str) -> WrongStep | None:
    """Both paths, up to a little after the wrong step. None if they are too large, or the lab's overflows."""
    end = min(step + REPLAYED_STEPS, descent.steps, lab.steps) + 1
    expected = expected[:end]
    if descent.X.size + expected.size > MAX_REPLAYED_NUMBERS:
        return None
    if not np.isfinite(expected).all():
        return None
    return WrongStep(
        step=step,
        quantity="next_theta",
        message=message,
        X=descent.X.tolist(),
        y=descent.y.tolist(),
        alpha=lab.rule.alpha,
        convention=lab.objective.gradient_scale,
        thetas=for_json(descent.thetas[:end]),
        right_thetas=expected.tolist(),
    )


def limit_on_steps(runs: ScriptRuns, descent: TracedDescent, wrong_step: int | None) -> Diagnosis | None:
    """The diagnosis of a loop that takes too few steps, if gdlab cannot tell that this is a mistake."""
    lab = runs.lab
    missing = lab.steps - descent.steps
    if missing <= 0 or not descent.finished:
        return None

    def too_few(kind: str, reason: str) -> Diagnosis:
        message = f"gdlab saw the loop take {descent.steps:,} of the lab's {lab.steps:,} steps. {reason}"
        return unjudged(kind, message, runs.loop_line)

    if wrong_step == WRONG_START:
        last_thetas = lab.expected_thetas(descent)[missing:]
        if lab.is_close(descent.thetas, last_thetas):
            return too_few("untraced", "It starts where the others lead.")
    if wrong_step is not None:
        return None
    if not runs.slower and has_settled(lab, descent):
        return too_few("unproven", "Its rate could not be lowered, to see if it stops on settling.")
    if runs.slower and reports_further_steps(lab, runs.slower):
        return too_few("untraced", "Yet at a lower rate, the script gives the theta of them all.")
    return None


def reports_further_steps(lab: LabDescent, slower: ChosenRun) -> bool:
    """Whether the slowed script gives the theta of all the lab's steps, and not the one at which its loop ended."""
    slowed_lab = lab.slowed(slower.rate_factor)
    after_all_steps = slowed_lab.expected_thetas(slower.descent)[-1]
    after_loop = slower.descent.last_theta
    printed = claim_of(slower, THETA, "printed")
    kept = claim_of(slower, THETA, "variables")
    for claim in (printed, kept):
        if not claim or claim.includes(after_loop, lab.tolerance):
            continue
        if claim.includes(after_all_steps, lab.tolerance):
            return True
    return False


def no_descent(runs: ScriptRuns) -> Diagnosis:
    """Say why no descent was found."""
    source = runs.source
    miss = likeliest_miss(runs.original.misses)
    if not miss:
        return Diagnosis("todo", "gdlab saw no loop update theta.")

    def own_line(place: FileLine) -> int | None:
        file, line = place
        is_in_script = file == source.name and 0 < line <= len(source.lines)
        return line if is_in_script else None

    def code_at(place: FileLine) -> CodeLine:
        line = own_line(place)
        where = source.where(line) if line else f"line {place[1]} of a module"
        return CodeLine(where, "")

    explanation = why_missed(miss, code_at)[:MAX_EXPLANATION]
    message = f"No descent could be followed. {explanation}"
    kind = DIAGNOSIS_OF_MISS.get(miss["why"], "no-descent")
    return Diagnosis(kind, message, own_line(miss["loop"]))


def likeliest_miss(misses: list[Miss]) -> Miss | None:
    """The loop that was most likely meant as the descent. Any script has loops that merely change numbers."""
    if not misses:
        return None
    broken_fits = [miss for miss in misses if miss["why"] in BROKEN_FIT]
    miss = (broken_fits or misses)[-1]
    is_malformed = miss["why"] == "shape" and len(miss["shapes"]) != 2
    return None if is_malformed else miss
