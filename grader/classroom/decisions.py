"""What staff can decide, in overrides.yaml and in `gdlab review`. docs/review.md explains each key."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

MAX_COMMENT = 20_000  # characters

Score = Annotated[float, Meta(ge=0, le=1e9)]
Percent = Annotated[float, Meta(ge=0, le=100)]
Time = Annotated[datetime, Meta(tz=True)]
Comment = Annotated[str, Meta(max_length=MAX_COMMENT)]


class Decision(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """An entry in a YAML file. An unknown key is refused, since it is probably misspelt."""


class Override(Decision, frozen=True):
    """What staff have decided for one student."""

    reason: Comment = ""  # staff only
    file: str | None = None
    tasks: dict[str, Score] = {}
    score: Score | None = None
    bonus: Annotated[float, Meta(ge=-1e9, le=1e9)] | None = None
    comment: Comment | None = None  # the student sees it
    late: bool | Annotated[int, Meta(ge=0, le=100_000)] | None = None  # or by how many of the policy's days or hours
    due: Time | None = None
    by: dict[str, str] = {}  # who last set each task or key in `gdlab review`
    saved: str = ""  # and when the last of them did
    work: str = ""  # and the start of the digest of the work that they saw

    @property
    def is_about_the_work(self) -> bool:
        """Whether other work would put it in doubt. An extension or a pardon holds for whatever comes."""
        values = (self.file, self.score, self.bonus, self.comment)
        return bool(self.tasks or self.late) or any(value is not None for value in values)

    @property
    def without_pardon(self) -> "Override":
        return replace(self, due=None, late=self.late or None)


class GroupDecision(Decision, frozen=True):
    """What staff have decided for everyone who fails a task in one way."""

    score: Score | None = None  # for that task
    out_of: Score | None = None  # the task's points when `gdlab review` saved that score
    comment: Comment = ""
    by: dict[str, str] = {}
    saved: str = ""


class LatePolicy(Decision, frozen=True):
    """What late work loses."""

    percent: Percent  # of the score
    per: Literal["day", "hour"] | None = None  # that has begun. By default the percentage is taken once
    most: Percent = 100.0
    due: Time | None = None
    grace_minutes: Annotated[float, Meta(ge=0, le=1e6)] = 0.0


class ClassRules(Struct, frozen=True):
    """What holds for the whole class, in going from automatic marks to final ones."""

    task_points: dict[str, float]
    late: LatePolicy | None = None
    groups: dict[str, GroupDecision] = {}  # by the group's id
