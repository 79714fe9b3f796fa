"""Give a mistake the name that the exercise has for it, if there is exactly one that fits."""

from msgspec.structs import replace

from grader.exercise.key import Key
from grader.records.result import Diagnosis
from grader.tasks.examiner import Explanation


def named(explanation: Explanation, key: Key) -> Diagnosis:
    """The diagnosis in a known mistake's words, or else as it is."""
    diagnosis = explanation.diagnosis
    mistake_id = known_mistake(explanation, key)
    if mistake_id is None:
        return diagnosis

    mistake = key.mistakes[mistake_id]
    details = diagnosis.details
    if diagnosis.id in ("exception", "updates"):  # the known mistake says why, but what was seen is still of use
        details = [diagnosis.message, *details]
    return replace(
        diagnosis,
        id=mistake_id,
        known=True,
        message=mistake.message,
        question=mistake.question,
        details=details,
    )


def known_mistake(explanation: Explanation, key: Key) -> str | None:
    """The id of the one mistake that behaves as the answer does, or that its diagnosis is the `sign` of."""
    if explanation.lookalikes is None:
        return None
    for group in explanation.lookalikes:
        ids = {variant.id for variant in group}
        if len(ids) == 1:
            return ids.pop()
        if len(ids) > 1:
            return None  # a wrong name is worse than none

    for mistake_id, mistake in key.mistakes.items():
        if mistake.sign == explanation.diagnosis.id:
            return mistake_id
    return None
