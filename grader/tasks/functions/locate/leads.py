"""A lead is an edit that does not pass, but helps. It may mend the first of two mistakes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from grader.tasks.functions.locate.edits.edit import SMALL, Edit, cost_of
from grader.tasks.functions.locate.flow import NEAR
from grader.tasks.functions.locate.previews import Previewer
from grader.tasks.functions.locate.study import Run, Study

# When a lead is followed, on the scale of unlikeliness:
STRONG = 2.3
WEAK = 3.4
EVASIONS = ("extra", "removal", "move", "indentation", "insertion", "formula")  # they can skip an error, unmended


@dataclass(frozen=True)
class Lead:
    edit: Edit
    unlikeliness: float
    helps: Callable[[Study], bool]  # a closer look, at the version with the edit made


class Leads:
    """Finds the leads among the edits to one version of the code."""

    def __init__(self, previewer: Previewer) -> None:
        self.previewer = previewer
        self.laboratory = previewer.laboratory
        self.subject = previewer.subject
        self.study = previewer.study

    def after_try(self, edit: Edit, run: Run) -> Iterator[Lead]:
        """The signs that an edit has helped, from how its try ended."""
        before = self.study.log.summary
        after = run.summary
        parts_before = self.subject.right_parts(before)
        parts = self.subject.right_parts(after)
        if not parts >= parts_before or (after.failure and not before.failure):
            return

        strong = STRONG + max(edit.cost - SMALL, 0) / 2
        distance = self.previewer.flow.distances[edit.root] if edit.root else NEAR + 1
        if distance <= NEAR and self.previewer.is_newly_right(edit):
            is_large = edit.cost > cost_of("operation")
            yield Lead(edit, strong + distance, partial(self.adds_later_values, edit) if is_large else self.adds_values)

        gets_further = not after.failure or (run.lines > self.study.log.lines and after.failure != "cpu")
        if after.changed_arguments < before.changed_arguments and self.subject.kind.price_of_change:
            yield Lead(edit, strong, self.keeps_values)
        elif parts > parts_before:
            yield Lead(edit, strong, self.mends_a_result)
        elif self.previewer.for_use_of_unread(edit) and self.study.is_telling(edit.value or ""):
            yield Lead(edit, strong, self.keeps_values)
        elif before.failure and gets_further and edit.kind not in EVASIONS:
            yield Lead(edit, WEAK + max(edit.unlikeliness - SMALL, 0), self.adds_values)

    def after_failed_proof(self, edit: Edit) -> Lead:
        """It mends the one case, and the others may show another mistake."""
        return Lead(edit, WEAK + edit.cost - SMALL, self.keeps_values)

    def is_borne_out(self, lead: Lead, edited: Study) -> bool:
        wastes_code = len(edited.unread_variables) > len(self.study.unread_variables)
        if wastes_code and lead.edit.kind not in ("name", "value"):
            return False
        return lead.helps(edited)

    def keeps_values(self, edited: Study) -> bool:
        """Whether an edited version has all the solution's values that this one has."""
        return not self.lost_values(edited)

    def lost_values(self, edited: Study) -> set[str]:
        return set(filter(self.study.is_surely_right, self.study.telling_values - edited.telling_values))

    def adds_values(self, edited: Study) -> bool:
        gained = edited.telling_values - self.study.telling_values
        return len(gained) > 2 * len(self.lost_values(edited))

    def adds_later_values(self, edit: Edit, edited: Study) -> bool:
        """A large edit can give its root any value. It shows something only if other statements get new ones too."""
        elsewhere = set()
        for site in edited.sites.all:
            if site.statement.node.lineno != edit.statement.node.lineno:
                elsewhere.update(edited.values[site.number])
        gained = edited.telling_values - self.study.telling_values - {edit.value}
        return self.adds_values(edited) and not gained.isdisjoint(elsewhere)

    def mends_a_result(self, edited: Study) -> bool:
        """Whether one more of the task's results is right, and on every case: on one, it may be so by chance."""
        gained = self.subject.right_parts(edited.log.summary) - self.subject.right_parts(self.study.log.summary)
        return not gained.isdisjoint(self.laboratory.right_parts(edited.excerpt.text))
