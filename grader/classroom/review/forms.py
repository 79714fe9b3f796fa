"""Between a decision and the texts in its form. A task's field is called "tasks.NAME", and any other by its key."""

import re
from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert, to_builtins

from gdlab.errors import InputError
from gdlab.text import printable, with_plain_newlines
from grader.classroom.decisions import MAX_COMMENT, Comment, GroupDecision, Override
from grader.classroom.overrides.file import Entry
from grader.records.wording import points

TEXT_KEYS = ("comment", "reason")
NUMBER = re.compile(r"[-+]?(\d{1,9}([.,]\d*)?|[.,]\d+)")
LATE_WORDS = {"no": False, "false": False, "yes": True, "true": True}


class FormChange(Struct, frozen=True, forbid_unknown_fields=True):
    """What a page sends to be saved."""

    by: Annotated[str, Meta(max_length=100)]
    fields: Annotated[dict[str, tuple[Comment, Comment]], Meta(max_length=1000)]  # each as it was, and as it is
    work: str = ""  # the digest of the work that was on the page


def texts_of(entry: Override | GroupDecision) -> dict[str, str]:
    """The text of each field that is set."""
    values = to_builtins(entry)
    texts = {f"tasks.{task}": points(score) for task, score in values.get("tasks", {}).items()}
    texts |= {key: values[key] for key in TEXT_KEYS if key in values}
    texts |= {key: points(values[key]) for key in ("score", "bonus") if key in values}
    if "late" in values:
        late = values["late"]
        texts["late"] = "yes" if late is True else str(late or "no")
    return texts


def changed(entry: Entry, change: FormChange, maxima: dict[str, float]) -> Entry:
    """The entry with the form's changes. `maxima` has the fields that hold a score."""
    name = " ".join(printable(change.by).split())
    if not name:
        raise InputError("A mark needs the name of who gave it.", "Type yours at the top of the page.")
    values: dict[str, Any] = {"by": {}} | to_builtins(entry)
    present = texts_of(entry)
    for field, (was, text) in change.fields.items():
        key = field.removeprefix("tasks.")
        if field not in (*TEXT_KEYS, "late", "bonus", *maxima) and (tidied(text) or field not in present):
            raise InputError(f"There is no {key} to mark.", "Open the page again.")
        now = present.get(field, "")
        if tidied(now) not in (tidied(was), tidied(text)):
            who = values["by"].get(key, "Someone")
            raise InputError(f"{who} has meanwhile set {key} to “{now}”.", "Open the page again to change that.")
        holder = values if key == field else values.setdefault("tasks", {})
        holder.pop(key, None)
        values["by"].pop(key, None)
        if tidied(text):
            holder[key] = value_of(field, tidied(text), maxima)
            values["by"][key] = name
    values["saved"] = datetime.now().astimezone().isoformat(timespec="seconds")
    try:
        return convert(values, type(entry))
    except ValidationError as error:
        raise InputError(f"That cannot be saved: {error}.", f"A comment has {MAX_COMMENT:,} characters.") from None


def tidied(text: str) -> str:
    return printable(with_plain_newlines(text)).strip()


def value_of(field: str, text: str, maxima: dict[str, float]) -> str | float | bool:
    """
    >>> value_of("tasks.essay", "1,5", {"tasks.essay": 2}), value_of("late", "No", {})
    (1.5, False)
    """
    key = field.removeprefix("tasks.")
    if field in TEXT_KEYS:
        return text
    if field == "late":
        if text.lower() not in LATE_WORDS and not re.fullmatch(r"[0-9]{1,5}", text):
            raise InputError(f"“{text}” does not say how late.", "Write no, yes, or a number of days or hours.")
        return LATE_WORDS[text.lower()] if text.lower() in LATE_WORDS else int(text)
    if not NUMBER.fullmatch(text):
        raise InputError(f"{key}: “{text}” is not a number.", "Write it as in 1.5.")
    number = float(text.replace(",", "."))
    if field in maxima and not 0 <= number <= maxima[field]:
        raise InputError(f"{key}: {text} is out of range.", f"Give 0 to {points(maxima[field])}.")
    return number
