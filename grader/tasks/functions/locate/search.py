"""The search for the smallest edit that makes a task pass.

It keeps an agenda, the likeliest thing first: edits to try, groups of edits to make, and leads to follow. An edit is
tried on one failing case. One that passes there must then be proved on every case.
"""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count

from grader.tasks.functions.locate.candidates import Candidates
from grader.tasks.functions.locate.edits.edit import Edit
from grader.tasks.functions.locate.excerpt import Excerpt, spliced
from grader.tasks.functions.locate.laboratory import Laboratory
from grader.tasks.functions.locate.leads import Lead, Leads
from grader.tasks.functions.locate.study import Sighting, Study

MAX_EDITS = 3  # in one mend
BATCH = 10  # tries in one request, or fewer if they are long
MAX_ALIKE = 40  # edits with one value that are put to the proof, if the first of them fails it
MAX_LOOKS = 3  # at the leads in one place
LEAD_SHARE = 0.35  # of the tries that are left, for following one lead

# Once a mend is proved, its rivals get their turn:
MAX_RIVALS = 4
RIVAL_MARGIN = 1.2  # those that are at most this much less likely,
RIVAL_COST = 1.3  # and cost at most this much more,
RIVAL_TRIES = 50  # as far as this many tries go, or more after a costly mend
PER_FURTHER_EDIT = 1.0  # added to the doubt about a mend


@dataclass(frozen=True)
class Step:
    """One edit, and the version that it was made to."""

    study: Study
    edit: Edit
    sighting: Sighting | None = None  # of its place, if that could be had on the way


@dataclass(frozen=True)
class Mend:
    """Edits with which every case passes."""

    steps: list[Step]
    excerpt: Excerpt  # with all of them made

    @property
    def first_edit(self) -> Edit:
        return self.steps[0].edit

    @property
    def cost(self) -> float:
        return sum(step.edit.cost for step in self.steps)

    @property
    def borrows(self) -> bool:
        return any(step.edit.borrowed for step in self.steps)


Work = Edit | Callable[[], object]  # an edit to try, or something that adds to the agenda or finds a mend


class Search:
    """Searches from one version of the code, until only `reserve` tries are left."""

    def __init__(self, laboratory: Laboratory, study: Study, edits_made: int = 0, reserve: float = 0) -> None:
        self.laboratory = laboratory
        self.budget = laboratory.budget
        self.study = study
        self.edits_made = edits_made
        self.reserve = reserve
        self.candidates = Candidates(laboratory, study)
        self.blame = self.candidates.blame
        self.leads = Leads(self.candidates.previewer)

        self.agenda: list[tuple[float, int, Work]] = []  # a heap, by unlikeliness
        self.tickets = count()  # of two that are equally likely, the earlier goes first
        self.horizon = math.inf  # nothing less likely than this is looked at
        self.tried = {study.excerpt.text}
        self.looks: Counter[object] = Counter()  # at leads, by their places
        self.mends: list[Mend] = []

    def mend(self) -> Mend | None:
        for unlikeliness, make_group in self.candidates.groups():
            self.plan(unlikeliness, partial(self.add_group, make_group))
        return self.work_through_agenda()

    def mend_of_leftovers(self) -> Mend | None:
        """For work that only looks unfinished. A real TODO has no mend, and is not worth a search."""
        self.add_group(self.candidates.leftovers)
        self.edits_made = MAX_EDITS - 1
        return self.work_through_agenda()

    def work_through_agenda(self) -> Mend | None:
        while self.has_work and self.budget.tries_left > self.reserve:
            _, _, work = self.agenda[0]
            if isinstance(work, Edit):
                self.try_edits(self.next_batch())
            else:
                heapq.heappop(self.agenda)
                work()
        if len(self.mends) < 2:
            return next(iter(self.mends), None)
        return min(self.mends, key=self.doubt)

    @property
    def has_work(self) -> bool:
        return bool(self.agenda) and self.agenda[0][0] <= self.horizon

    def plan(self, unlikeliness: float, work: Work) -> None:
        heapq.heappush(self.agenda, (unlikeliness, next(self.tickets), work))

    def add_group(self, make_group: Callable[[], Iterable[Edit]]) -> None:
        edits = list(make_group())
        self.budget.pay_for_making(len(edits))
        for edit in edits:
            self.plan(edit.unlikeliness, edit)

    def next_batch(self) -> dict[str, Edit]:
        """The edits at the top of the agenda, by the texts that they make."""
        batch: dict[str, Edit] = {}
        size = BATCH / math.sqrt(self.budget.usual_price)
        while self.has_work and len(batch) < size:
            _, _, edit = self.agenda[0]
            if not isinstance(edit, Edit):
                break
            heapq.heappop(self.agenda)
            text = self.text_with(edit)
            if text not in self.tried and self.could_be_a_rival(edit):
                self.tried.add(text)
                batch[text] = edit
        return batch

    def try_edits(self, batch: dict[str, Edit]) -> None:
        self.laboratory.has_secrets |= any(edit.borrowed for edit in batch.values())
        runs = self.laboratory.runs_of(list(batch))
        for edit, run in zip(batch.values(), runs):
            if self.laboratory.subject.seems_right(run.summary):
                self.prove(edit)
            else:
                for lead in self.leads.after_try(edit, run):
                    self.plan_lead(lead)

    def prove(self, first: Edit) -> None:
        """Put an edit to the proof. If it was right on one case by chance, another with its value may be the mend."""
        first.passes_one_case = True
        for edit in [*first.parts, first, *first.alike[:MAX_ALIKE]]:
            if self.budget.tries_left <= 0 or not self.could_be_a_rival(edit):
                return
            mend = self.proved(edit)
            if mend:
                self.found(mend, first.unlikeliness)
                return
        self.plan_lead(self.leads.after_failed_proof(first))

    def proved(self, edit: Edit, hops_left: int = 5) -> Mend | None:
        """The edit, or the same change further upstream, if every case passes with it."""
        text = self.text_with(edit)
        self.laboratory.has_secrets |= edit.borrowed
        if not self.laboratory.passes(text, hidden=False):
            return None
        upstream = self.blame.moved_upstream(edit) if hops_left else None
        mend = self.proved(upstream, hops_left - 1) if upstream else None
        if mend:
            return mend
        sighting = None
        if not self.laboratory.has_secrets and not self.edits_made:  # later, it would take a new child
            sighting = self.laboratory.sighting(self.study, edit)
        if self.laboratory.passes(text, hidden=True):
            return Mend([Step(self.study, edit, sighting)], self.study.excerpt.edited(edit.splices))
        return None

    def found(self, mend: Mend, unlikeliness: float) -> None:
        self.mends.append(mend)
        is_settled = len(mend.steps) == 1 and self.blame.is_beyond_doubt(mend.first_edit)
        if is_settled or len(self.mends) == MAX_RIVALS:
            self.agenda.clear()
        elif len(self.mends) == 1:
            self.look_for_rivals(mend, unlikeliness)

    def look_for_rivals(self, mend: Mend, unlikeliness: float) -> None:
        """Go on a little, with the edits that are already made before any new ones."""
        self.horizon = max(unlikeliness, self.suspicion_of(mend)) + RIVAL_MARGIN
        self.reserve = max(self.reserve, self.budget.tries_left - RIVAL_TRIES * self.suspicion_of(mend) ** 2)
        planned = self.agenda
        self.agenda = []
        for when, _, work in sorted(planned):
            self.plan(when if isinstance(work, Edit) else when + 1, work)
        if len(mend.steps) == 1:
            for rival in self.blame.same_elsewhere(mend.first_edit):
                self.plan(rival.unlikeliness, rival)

    def suspicion_of(self, mend: Mend) -> float:
        """The more there is, the longer its rivals are looked for."""
        return max(mend.cost, 0) + self.blame.may_make_up_for_another(mend.first_edit)

    def could_be_a_rival(self, edit: Edit) -> bool:
        """Whether an edit could point somewhere else than the mends so far, or be a smaller change there."""
        for mend in self.mends:
            found = mend.first_edit
            if edit.cost > self.suspicion_of(mend) + RIVAL_COST:
                return False
            is_no_better = len(mend.steps) == 1 and found.cost <= edit.cost
            if found.statement is edit.statement and is_no_better and not self.blame.orphans(found):
                return False
        return True

    def doubt(self, mend: Mend) -> float:
        mended = self.laboratory.study(mend.excerpt)
        further_edits = len(mend.steps) - 1
        return mend.cost + PER_FURTHER_EDIT * further_edits + self.blame.doubt(mend.first_edit, mended)

    def plan_lead(self, lead: Lead) -> None:
        if self.edits_made + 1 < MAX_EDITS:
            self.plan(lead.unlikeliness, partial(self.follow, lead))

    def follow(self, lead: Lead) -> None:
        """Make an edit, and if a closer look shows that it helps, search again from there."""
        edit = lead.edit
        place = edit.root or edit.statement
        if self.mends or self.looks[place] >= MAX_LOOKS:
            return
        self.looks[place] += 1
        study = self.laboratory.study(self.study.excerpt.edited(edit.splices).tidied())
        if not self.leads.is_borne_out(lead, study):
            return
        self.looks[place] = MAX_LOOKS
        available = self.budget.tries_left - self.reserve
        reserve = self.budget.tries_left - LEAD_SHARE * available
        mend = Search(self.laboratory, study, self.edits_made + 1, reserve).mend()
        if mend and not any(rewrites_the_lead(step, lead) for step in mend.steps):
            whole = Mend([Step(self.study, edit), *mend.steps], mend.excerpt)
            self.found(self.without_lead(mend, study.excerpt) or whole, edit.unlikeliness)

    def without_lead(self, mend: Mend, after_lead: Excerpt) -> Mend | None:
        """A mend that was found by following a lead, if it passes with the lead's own lines as they were."""
        versions = self.study.excerpt.lines, after_lead.lines, mend.excerpt.tidied().lines
        if len(set(map(len, versions))) > 1:
            return None
        text = "\n".join(mended if first == led else first for first, led, mended in zip(*versions))
        led_lines = {number for number, (first, led, _) in enumerate(zip(*versions), start=1) if first != led}
        steps = [step for step in mend.steps if step.edit.statement.node.lineno not in led_lines]
        return Mend(steps, Excerpt(text)) if steps and self.laboratory.proves(text) else None

    def text_with(self, edit: Edit) -> str:
        return spliced(self.study.excerpt.text, edit.splices)


def rewrites_the_lead(step: Step, lead: Lead) -> bool:
    """Whether a later edit puts the solution's text on the lead's own line. Then nothing of that need be left."""
    return step.edit.borrowed and step.edit.statement.node.lineno == lead.edit.statement.node.lineno
