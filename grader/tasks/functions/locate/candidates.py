"""The edits that are worth a try, each with how unlikely it is to be the mend.

That is the sum of the edit's own cost, its distance from where the values went wrong, and what a preview of its value
shows. Edits come in groups, which are made only when their turn comes, since most searches end early.
"""

import ast
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import islice

from grader.tasks.functions.locate.blame import Blame
from grader.tasks.functions.locate.edits import additions, remedies
from grader.tasks.functions.locate.edits.borrowed import Borrower
from grader.tasks.functions.locate.edits.edit import RARE, SMALL, Edit, cost_of
from grader.tasks.functions.locate.edits.insertions import insertions
from grader.tasks.functions.locate.edits.layout import Layout
from grader.tasks.functions.locate.edits.moves import MAX_MOVED, moves
from grader.tasks.functions.locate.edits.repeated import repeated_edits
from grader.tasks.functions.locate.edits.replacements import name_exchanges, renamings, replacements
from grader.tasks.functions.locate.edits.spellings import RARE_WRAPPERS, USUAL_WRAPPERS, WRAPPERS_AFTER_ERRORS
from grader.tasks.functions.locate.edits.statements import parameter_orders, statement_rewrites
from grader.tasks.functions.locate.edits.vocabulary import Vocabulary
from grader.tasks.functions.locate.flow import CONSEQUENCE, NEAR, Flow
from grader.tasks.functions.locate.laboratory import Laboratory
from grader.tasks.functions.locate.previews import USES_UNREAD, Previewer
from grader.tasks.functions.locate.sites import Site, Statement, is_print
from grader.tasks.functions.locate.study import Study

Group = tuple[float, Callable[[], Iterable[Edit]]]  # when to make it, on the scale of unlikeliness, and how

HEAD_START = 1.0  # near a departure, a group is made this much before its turn: a preview may bring an edit forward
GOES_WRONG_LATER = -0.7  # for a misplaced or missing statement, when the first pass through a loop is right
MAX_GROUP = 1_000  # edits of one sort
MAX_SITES = 200  # in which to look for a repeated slip


class Candidates:
    """The edits to one version of the code."""

    def __init__(self, laboratory: Laboratory, study: Study) -> None:
        solution = laboratory.solution
        self.laboratory = laboratory
        self.subject = laboratory.subject
        self.study = study
        self.layout = Layout(study)
        self.borrower = Borrower(solution, study) if solution else None
        self.flow = Flow(study, self.subject)
        self.previewer = Previewer(laboratory, self.flow)
        self.blame = Blame(self.previewer, solution)
        self._vocabularies: dict[Statement, Vocabulary] = {}

    def groups(self) -> Iterator[Group]:
        for root, distance in self.flow.distances.items():
            start = distance - HEAD_START if distance <= NEAR else distance
            yield start + SMALL, partial(self.replacements, root)
            yield start + cost_of("operation"), partial(self.usual_additions, root)
            yield start + RARE + 0.5, partial(self.rare_additions, root)
            if distance <= 2 * NEAR:
                yield start + cost_of("term") + 0.3, partial(self.terms, root)
            if self.borrower and distance <= CONSEQUENCE:
                yield start + cost_of("formula"), partial(self.borrowed_expressions, root)
        for statement in filter(self.study.was_reached, self.study.sites.statements):
            yield self.distance(statement) + SMALL, partial(self.rewrites, statement)
        yield -HEAD_START, self.remedies
        yield cost_of("move") + self.lateness, self.rearrangements
        yield cost_of("formula"), self.larger_edits

    def leftovers(self) -> list[Edit]:
        return self.weighed(remedies.leftovers(self.layout, self.subject))

    def replacements(self, root: Site) -> list[Edit]:
        words = self.words(root.statement)
        doubtful, sure = self.flow.doubtful_and_sure(root)
        names = [site for site in sure if isinstance(site.node, ast.Name)]  # a right value may be the wrong one here
        edits = [*replacements(words, doubtful + names), *name_exchanges(words, root), *renamings(words, root)]
        if self.study.failed_statement:
            edits += additions.wrappings(words, doubtful, WRAPPERS_AFTER_ERRORS)
        return self.previewer.worth_a_try(root, edits)

    def usual_additions(self, root: Site) -> list[Edit]:
        """These include any that find a use for a variable which has none."""
        words = self.words(root.statement)
        doubtful, _ = self.flow.doubtful_and_sure(root)
        unread = [name for name in self.study.unread_in(root.statement) if name in words.variables]
        edits = additions.wrappings(words, doubtful, USUAL_WRAPPERS)
        edits += additions.other_picks(words, doubtful)
        edits += additions.terms(words, doubtful, unread)
        edits += additions.substitutions(words, root.sites, unread)
        return self.previewer.worth_a_try(root, edits)

    def rare_additions(self, root: Site) -> list[Edit]:
        """These include the usual edits to the parts that seem right."""
        words = self.words(root.statement)
        doubtful, sure = self.flow.doubtful_and_sure(root)
        edits = additions.wrappings(words, doubtful, RARE_WRAPPERS)
        edits += additions.wrappings(words, sure, USUAL_WRAPPERS)
        edits += additions.substitutions(words, root.sites, words.variables)
        edits += replacements(words, sure)
        for edit in edits:
            edit.cost = max(edit.cost, RARE)
        return self.previewer.worth_a_try(root, edits)

    def terms(self, root: Site) -> list[Edit]:
        words = self.words(root.statement)
        doubtful, _ = self.flow.doubtful_and_sure(root)
        edits = additions.terms(words, doubtful, words.variables)
        if self.borrower and root in self.flow.departures:
            edits += self.borrower.terms(words, root)
        return self.previewer.worth_a_try(root, edits)

    def borrowed_expressions(self, root: Site) -> list[Edit]:
        assert self.borrower
        picks = list(self.study.picks_near(root.statement))
        values = self.laboratory.preview(self.study, root, 0, picks)
        edits = self.borrower.expressions(self.words(root.statement), root, dict(zip(picks, values)))
        return self.previewer.worth_a_try(root, list(filter(self.blame.shows_a_place, islice(edits, MAX_GROUP))))

    def rewrites(self, statement: Statement) -> list[Edit]:
        """Of the statement itself, and of its expressions that cannot be previewed."""
        words = self.words(statement)
        edits = list(statement_rewrites(self.layout, words))
        if not is_print(statement.node):
            edits += replacements(words, [site for site in statement.sites if site.root is None])
        return self.weighed(edits)

    def remedies(self) -> list[Edit]:
        edits = list(islice(remedies.remedies(self.layout, self.subject, self.laboratory.outline), MAX_GROUP))
        for edit in edits:
            edit.unlikeliness = edit.cost - HEAD_START + self.distance(edit.statement) / 10
            if edit.kind == "parameter":
                edit.unlikeliness += USES_UNREAD
        return edits

    def rearrangements(self) -> list[Edit]:
        edits = self.weighed(moves(self.layout, 1)) + self.weighed(insertions(self.layout))
        for edit in edits:
            edit.unlikeliness += self.lateness
        return edits

    def larger_edits(self) -> list[Edit]:
        edits = []
        for count in range(2, MAX_MOVED + 1):
            edits += self.weighed(moves(self.layout, count))
        edits += self.weighed(parameter_orders(self.layout))
        edits += self.weighed(self.repeated_edits())
        if self.borrower:
            edits += self.weighed(self.borrower.statements(self.layout))
            for root in self.flow.departures:
                edits += self.weighed(self.borrower.partial_assignments(root.statement))
        return edits

    def repeated_edits(self) -> Iterator[Edit]:
        edits = list(remedies.dropped_results(self.layout))
        sites_left = MAX_SITES
        for statement in self.study.sites.statements:
            sites_left -= len(statement.sites)
            if sites_left >= 0 and (self.study.was_reached(statement) or self.study.failed_statement):
                words = self.words(statement)
                edits += replacements(words, statement.sites)
                edits += additions.counts_off_by_one(words, statement.sites)
                edits += additions.wrappings(words, statement.roots, USUAL_WRAPPERS)
                edits += statement_rewrites(self.layout, words)
        for edit in repeated_edits(self.study.excerpt, edits):
            if self.flow.distance(edit.statement) < CONSEQUENCE:
                yield edit

    def weighed(self, edits: Iterable[Edit]) -> list[Edit]:
        """For edits that have no preview."""
        weighed = list(islice(edits, MAX_GROUP))
        for edit in weighed:
            edit.unlikeliness = edit.cost + self.distance(edit.statement) + self.previewer.for_use_of_unread(edit)
        return weighed

    def distance(self, statement: Statement) -> float:
        """It counts for little: a statement can be misplaced, or lack a neighbour, though its own values are right."""
        return self.flow.distance(statement) / 3

    @cached_property
    def lateness(self) -> float:
        if self.study.log.summary.failure == "cpu":
            return 2 * GOES_WRONG_LATER
        first = self.flow.first_departure
        is_late = first and first.visit > 0 and not self.study.failed_statement
        return GOES_WRONG_LATER if is_late else 0.0

    def words(self, statement: Statement) -> Vocabulary:
        if statement not in self._vocabularies:
            self._vocabularies[statement] = Vocabulary(self.study, statement)
        return self._vocabularies[statement]
