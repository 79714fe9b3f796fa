"""Judge edits by the value that they would give their root. That is far quicker than running each one to its end."""

import ast
import re
from collections import defaultdict
from functools import cached_property

from grader.execute.runner.fingerprints import OPAQUE, is_commonplace, shape_in
from grader.execute.runner.sites import RAISES
from grader.tasks.functions.calls import is_integers
from grader.tasks.functions.locate.edits.edit import SMALL, Edit
from grader.tasks.functions.locate.flow import Flow
from grader.tasks.functions.locate.laboratory import Laboratory
from grader.tasks.functions.locate.sites import Site

# What a preview adds to an edit's unlikeliness, if the root's new value is:
NEWLY_RIGHT = -2.0  # one of the solution's that the learner's code lacks
UNKNOWN = 0.7  # not one of the solution's
NOT_RIGHT = 2.0  # ... though it has to be
OF_ANOTHER_SHAPE = 1.5  # though no shape is wrong
NOTHING_NEW = 1.2  # what it was, or what a likelier edit makes it
USES_UNREAD = -1.0  # and, with or without a preview, if the edit finds a use for a variable which had none

TYPE_WORDS = re.compile(r"float|\bint\b|\d\.0\b")


class Previewer:
    """Previews the edits to one version of the code."""

    def __init__(self, laboratory: Laboratory, flow: Flow) -> None:
        self.laboratory = laboratory
        self.subject = laboratory.subject
        self.flow = flow
        self.study = flow.study
        self._first_edits: dict[Site, dict[str, Edit]] = defaultdict(dict)  # to give a root each value

    def worth_a_try(self, root: Site, edits: list[Edit]) -> list[Edit]:
        """Those of a root's edits that still are, each with its unlikeliness."""
        edits.sort(key=lambda edit: (edit.cost, edit.length))
        self._preview(root, edits)
        kept = []
        for edit in edits:
            evidence = self._evidence(root, edit)
            if evidence is not None:
                edit.unlikeliness = edit.cost + self.flow.distances[root] + evidence + self.for_use_of_unread(edit)
                kept.append(edit)
        return kept

    def is_newly_right(self, edit: Edit) -> bool:
        """Whether an edit gives its root a value that the solution has, and that was missing there."""
        root = edit.root
        value = edit.value
        if root is None or value is None or not self.study.is_telling(value):
            return False
        if isinstance(root.statement.node, ast.Return) and root.statement.function == self.subject.function:
            return value in self.subject.expected_values
        if self._runs_once(root) and value not in self.study.whole:  # just some entry of something, as max() gives
            return False
        if self._spoils_shape(root, value) and edit.cost > SMALL:
            return False
        return value != self._old_value(root) and value not in self.study.variable_values

    def for_use_of_unread(self, edit: Edit) -> float:
        names = self.study.unread_in(edit.statement)
        return USES_UNREAD if edit.site and any(map(edit.mentions, names)) else 0.0

    @cached_property
    def has_right_shapes(self) -> bool:
        """Whether the task's results have."""
        shapes = [shape_in(value) for value, _ in self.study.log.summary.parts]
        return shapes == [shape_in(value) for value in self.subject.expected_values]

    def _preview(self, root: Site, edits: list[Edit]) -> None:
        telling = self.flow.telling_value(root)
        if telling and telling.fingerprint == OPAQUE and root not in self.flow.departures:
            return  # such as a figure: slow to make, and no two can be compared
        texts = [self.study.excerpt.source_with(root.node, edit.splices) for edit in edits]
        self.laboratory.has_secrets |= any(edit.borrowed for edit in edits)
        values = self.laboratory.preview(self.study, root, telling.visit if telling else 0, texts)
        for edit, value in zip(edits, values):
            edit.value = value

    def _evidence(self, root: Site, edit: Edit) -> float | None:
        """What a preview adds to an edit's unlikeliness. None if the edit needs no try of its own."""
        value = edit.value
        if value == RAISES:
            return None
        if edit.kind == "copy":
            return 0.0
        if not value:
            return NOTHING_NEW
        if value == self._old_value(root):
            return self._for_no_change(root, edit)

        likelier = self._first_edits[root].setdefault(value, edit)
        is_repeat = likelier is not edit
        if is_repeat and likelier.passes_one_case:  # so this is the value that is wanted
            return NEWLY_RIGHT + NOTHING_NEW
        if is_repeat and self._runs_once(root):
            likelier.alike.append(edit)
            return None
        if self.is_newly_right(edit):
            return NEWLY_RIGHT
        if self.study.is_telling(value):
            return 0.0
        evidence = self._for_doubtful_value(root, value)
        return evidence + NOTHING_NEW if is_repeat and not is_commonplace(value) else evidence

    def _for_no_change(self, root: Site, edit: Edit) -> float | None:
        if self._may_have_lost_fractions and TYPE_WORDS.search(self.study.excerpt.source(edit.node) + edit.text):
            return 0.0  # the numbers are the same, and their type is not
        if self._runs_once(root):
            return None
        return NOT_RIGHT if root in self.flow.departures else NOTHING_NEW

    def _for_doubtful_value(self, root: Site, value: str) -> float:
        evidence = OF_ANOTHER_SHAPE if self._spoils_shape(root, value) else 0.0
        if self.study.is_known(value):
            return evidence
        if self.flow.is_comparable(root):
            # After an earlier departure, even the right expression may give a value that the solution lacks.
            first = self.flow.first_departure
            is_already_astray = first and first.root is not root and root in self.flow.departures
            evidence += NOT_RIGHT / 3 if is_already_astray else NOT_RIGHT
        return evidence + UNKNOWN

    def _old_value(self, root: Site) -> str | None:
        telling = self.flow.telling_value(root)
        return telling.fingerprint if telling else None

    def _spoils_shape(self, root: Site, value: str) -> bool:
        old = self._old_value(root)
        return old is not None and self.has_right_shapes and shape_in(value) != shape_in(old)

    def _runs_once(self, root: Site) -> bool:
        """Whether it does in any version. Then its value is all that matters about it."""
        statement = root.statement
        if statement.loop or isinstance(statement.node, ast.While) or len(self.flow.by_root[root]) > 1:
            return False
        return statement.function in ("", self.subject.function)

    @cached_property
    def _may_have_lost_fractions(self) -> bool:
        failure = self.study.log.failure
        if failure:
            return "int" in failure.text
        return any(map(is_integers, self.subject.call.arguments)) or "int" in self.study.excerpt.text
