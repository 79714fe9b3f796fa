"""Follow a run's values from statement to statement, to find where they first leave the solution's.

A value that the solution does not have need not be wrong: the learner may go another way. So it counts as right if
something right is made from it. A "departure" is a value that is wrong although all that it is made from is right.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from gdlab.source.names import bound_names, changed_objects, unpacked
from grader.execute.runner.fingerprints import EMPTY, is_commonplace, shape_in
from grader.tasks.functions.locate.sites import Site, Statement
from grader.tasks.functions.locate.study import Study
from grader.tasks.functions.locate.subject import CHANGING_METHODS, Subject

# How unlikely a root is to hold the mistake, on the scale of an edit's cost. The first departure has 0.
PER_EARLIER_DEPARTURE = 0.3
LATE_DEPARTURE = 1.2
PER_UNCONFIRMED_SOURCE = 0.4  # back from a suspect to what it is made from, if that may be wrong
PER_RIGHT_SOURCE = 1.0
PER_STEP_OFF_THE_PATH = 0.3  # on from a value that the solution never has: it may be right, and the next one wrong
CONTROL = 0.6  # from a suspect out to the `if` or the loop around it
CONSEQUENCE = 1.5  # it is wrong, but so was what it is made from
UNSUSPECTED = 2.5
IN_WORKING_CODE = 0.6  # another task passes with it, or the solution has that very line
BESIDE_THE_POINT = 0.9  # no wrong result is made from it
NEAR = 0.45  # a departure, or just beside one


@dataclass(eq=False)
class Value:
    """What a root gave at one visit."""

    root: Site
    visit: int
    fingerprint: str
    sources: list["Value"]
    is_suspect: bool  # the solution lacks it, and it is no commonplace
    is_confirmed: bool = False  # it, or something made from it, is a telling value of the solution's
    is_wrong: bool = False
    is_departure: bool = False

    def judge(self) -> None:
        """Once the run is over, and its sources have been judged."""
        has_wrong_source = any(source.is_wrong for source in self.sources)
        self.is_wrong = not self.is_confirmed and (self.is_suspect or has_wrong_source)
        self.is_departure = self.is_wrong and not has_wrong_source


@dataclass
class Reads:
    """The values that a root has read so far, each with the number of the site that read it."""

    by_site: list[tuple[int, list[Value]]] = field(default_factory=list)

    def within(self, site: Site) -> list[Value]:
        """A site's number is below those of the sites inside it."""
        return [value for number, values in self.by_site if number >= site.number for value in values]


class Flow:
    """The values of one run's roots, each linked to those that it was made from."""

    def __init__(self, study: Study, subject: Subject) -> None:
        self.study = study
        self.subject = subject
        self.task = subject.function
        self.wanted = subject.wanted_by(study.log.summary)
        self.values: list[Value] = []
        self.by_root: dict[Site, list[Value]] = defaultdict(list)
        self._writers: dict[tuple[str, str], list[Value]] = {}  # by function and variable; "return" is a variable too
        self._reads: dict[Site, Reads] = defaultdict(Reads)
        self._targets: dict[Site, tuple[set[str], bool]] = {}
        for number, fingerprint in zip(study.log.sites, study.log.fingerprints):
            site = study.numbered(number)
            if site and site.root:
                self._take_in(site, site.root, fingerprint)
        self.failed_values = self._take_in_failure()
        for value in self.values:
            value.judge()

    @cached_property
    def departures(self) -> dict[Site, Value]:
        """Each root's first departure, in the order of time. After an error, only those that led to it."""
        values = self.values
        if self.failed_values:  # the run ended before the others could be confirmed
            behind = set(sources_of(self.failed_values))
            values = [value for value in values if value in behind]
        departures: dict[Site, Value] = {}
        for value in values:
            if value.is_departure:
                departures.setdefault(value.root, value)
        return departures

    @property
    def first_departure(self) -> Value | None:
        return next(iter(self.departures.values()), None)

    @cached_property
    def distances(self) -> dict[Site, float]:
        """For each root that was reached, how unlikely it is to hold the mistake."""
        distances = dict.fromkeys(self.study.reached_roots, UNSUSPECTED)
        for value in self.values:
            if value.is_wrong or value.root.statement.is_control:  # a wrong turn need make no wrong value
                distances[value.root] = CONSEQUENCE
        reached: dict[Value, float] = {}
        waiting = list(self._first_suspects())
        while waiting:
            value, distance = waiting.pop()
            if distance < reached.get(value, UNSUSPECTED):
                reached[value] = distance
                distances[value.root] = min(distances.get(value.root, distance), distance)
                waiting += [(other, distance + step) for other, step in self._causes_of(value)]
        for value in self.values:
            for source in value.sources:
                if value.is_wrong and source.is_wrong and not self.is_comparable(source.root):
                    further_on = distances.get(source.root, CONSEQUENCE) + PER_STEP_OFF_THE_PATH
                    distances[value.root] = min(distances.get(value.root, further_on), further_on)
        for root in distances:
            if self.is_working(root.statement):
                distances[root] += IN_WORKING_CODE
            if not self._matters(root):
                distances[root] += BESIDE_THE_POINT
        return distances

    def is_working(self, statement: Statement) -> bool:
        return self.subject.is_working(statement, self.study.excerpt)

    def _first_suspects(self) -> Iterator[tuple[Value, float]]:
        for value in self.failed_values:
            yield value, PER_EARLIER_DEPARTURE if self.departures else 0
        for value in self._new_arrays_behind_failure():
            yield value, PER_EARLIER_DEPARTURE
        is_a_wrong_turn = self._runs_past_the_answer() or all(map(self._is_ill_timed, self.departures.values()))
        for root in self.study.reached_roots if is_a_wrong_turn else []:
            if root.statement.is_control:
                yield from ((value, 0) for value in self.by_root[root][:1])
        departures = sorted(self.departures.values(), key=self._is_a_poor_suspect)
        for position, value in enumerate(departures, start=2 * is_a_wrong_turn):
            yield value, min(position * PER_EARLIER_DEPARTURE, LATE_DEPARTURE)

    def _is_a_poor_suspect(self, value: Value) -> bool:
        return self.is_working(value.root.statement) or not self._matters(value.root)

    def _matters(self, root: Site) -> bool:
        """Whether a root's value reaches the task's variables. All of a function is written for its task."""
        return self.subject.kind.task.is_function or root in self._roots_behind_results

    @cached_property
    def _roots_behind_results(self) -> set[Site]:
        results = [value for value in self.values if value.root.statement.is_control] + self.failed_values
        for name in self.subject.kind.task.variables:
            results += self._writers.get(("", name), [])
        roots = {value.root for value in sources_of(results)}
        return roots | {root for root in self.by_root if root.statement.function}

    def _causes_of(self, value: Value) -> Iterator[tuple[Value, float]]:
        """What could have made a value wrong, and how much less likely each is to hold the mistake."""
        for source in value.sources:
            is_sure = self.study.is_telling(source.fingerprint) and not source.is_wrong
            if source.root is value.root:
                yield source, 0
            elif is_sure and value not in self.failed_values:
                yield source, PER_RIGHT_SOURCE
            else:
                yield source, PER_UNCONFIRMED_SOURCE
        outer = value.root.statement.outer
        for root in outer.roots if outer and outer.is_control else []:
            yield from ((control, CONTROL) for control in self.by_root[root][:1])

    def _new_arrays_behind_failure(self) -> Iterator[Value]:
        """An array of zeros shows nothing by its numbers. But its size may be why a line fails, long after."""
        for value in sources_of(self.failed_values):
            is_new_array = isinstance(value.root.node, ast.Call) and is_commonplace(value.fingerprint)
            if is_new_array and shape_in(value.fingerprint) != "()" and not self.study.is_known(value.fingerprint):
                yield value

    def _is_ill_timed(self, value: Value) -> bool:
        """Whether a loop may have stopped at a result that the solution has only on its way."""
        may_stop = any(isinstance(other.node, ast.Break | ast.While) for other in self.study.sites.statements)
        return may_stop and isinstance(value.root.node, ast.Name) and self.study.is_known(value.fingerprint)

    def _runs_past_the_answer(self) -> bool:
        """Whether a loop had a right result in hand, and went on to spoil it."""
        first = self.first_departure
        if first is None or first.visit == 0:
            return False
        earlier = {value.fingerprint for value in self.values[: self.values.index(first)]}
        return any(self.study.is_telling(value) and value in earlier for value in self.wanted.values())

    def distance(self, statement: Statement) -> float:
        """That of a statement's likeliest root. One that has none goes with the statement around it."""
        distances = [self.distances[root] for root in statement.roots if root in self.distances]
        if not distances and statement.outer and statement.outer.is_control:
            return self.distance(statement.outer)
        return min(distances, default=CONSEQUENCE)

    def telling_value(self, root: Site) -> Value | None:
        """The visit at which an edit to a root is best judged: its departure, or else its first."""
        return self.departures.get(root) or next(iter(self.by_root[root]), None)

    def doubtful_and_sure(self, root: Site) -> tuple[list[Site], list[Site]]:
        """A root's sites. The sure ones lie inside a part whose value is right."""
        telling = self.telling_value(root)
        visit = telling.visit if telling else 0
        sure: set[Site] = set()
        for site in root.sites[1:]:
            values = self.study.values[site.number][visit : visit + 1]
            if site not in sure and not site.inner_names and any(map(self.study.is_surely_right, values)):
                sure.update(self.study.sites.inside(site.node)[1:])
        return [site for site in root.sites if site not in sure], [site for site in root.sites if site in sure]

    def is_comparable(self, root: Site) -> bool:
        """Whether the solution works out this very thing, so that a mended root must give one of its values."""
        return root in self._comparable_roots

    @cached_property
    def _comparable_roots(self) -> set[Site]:
        roots = set()
        for root, values in self.by_root.items():
            last = self.departures[root].visit if root in self.departures else 0
            if any(self.study.is_telling(value.fingerprint) for value in values[: last + 1]):
                roots.add(root)
        return roots

    def has_wrong_value(self, site: Site) -> bool:
        """Whether a variable or a helper's result, read here, was wrong at the root's telling visit."""
        value = self.telling_value(site.root) if site.root else None
        name = variable_read_by(site)
        if value is None or name is None:
            return False
        return any(source.is_wrong and self._is_writer(source, name) for source in value.sources)

    def _is_writer(self, value: Value, variable: tuple[str, str]) -> bool:
        function, name = variable
        names, _ = self._targets_of(value.root)
        return value.root.statement.function == function and name in names

    def _take_in(self, site: Site, root: Site, fingerprint: str) -> None:
        reads = self._reads[root]
        variable = variable_read_by(site)
        if variable and isinstance(root.node, ast.Lambda) and self.by_root[root]:  # it reads only when it is called
            self.by_root[root][-1].sources += self._writers.get(variable, [])
            return
        if isinstance(site.node, ast.Call) and isinstance(site.node.func, ast.Name):  # it may be a lambda's name
            reads.by_site.append((site.number, self._writers.get((site.statement.function, site.node.func.id), [])))
        if variable:
            reads.by_site.append((site.number, self._read(variable, site, fingerprint)))
        is_wrong_result = site is root and self._is_wrong_result(root)
        is_telling = self.study.is_telling(fingerprint) and not is_wrong_result
        if is_telling:
            for source in sources_of(reads.within(site), stop_at_confirmed=True):
                source.is_confirmed = not source.fingerprint.endswith(EMPTY)  # that adds nothing to what is right
        if site is root:
            is_suspect = self.study.is_strange(fingerprint) or is_wrong_result
            self._add(root, fingerprint, is_suspect).is_confirmed = is_telling

    def _read(self, variable: tuple[str, str], site: Site, fingerprint: str) -> list[Value]:
        writers = self._writers.get(variable)
        if writers is None:
            is_parameter = isinstance(site.node, ast.Name) and site.statement.function != self.task
            return self._passed_by_callers(site) if is_parameter and not self.study.is_telling(fingerprint) else []
        if self.study.is_strange(fingerprint):
            for writer in writers:
                _, is_partial = self._targets_of(writer.root)
                if is_partial and not writer.is_suspect:  # `theta += step` can be wrong though the step is right
                    writer.is_suspect = True
                    writer.is_confirmed = False
        return writers

    def _passed_by_callers(self, site: Site) -> list[Value]:
        values = []
        for root, reads in self._reads.items():
            if root.statement.function != site.statement.function and not isinstance(root.node, ast.Lambda):
                values += reads.within(root)
        return values

    def _add(self, root: Site, fingerprint: str, is_suspect: bool) -> Value:
        sources = self._reads.pop(root, Reads()).within(root)
        names, is_partial = self._targets_of(root)
        variables = [(root.statement.function, name) for name in names]
        if is_partial:
            for variable in variables:
                sources += self._writers.get(variable, [])
        value = Value(root, len(self.by_root[root]), fingerprint, list(dict.fromkeys(sources)), is_suspect)
        self.values.append(value)
        self.by_root[root].append(value)
        for variable in variables:
            siblings = self._writers.get(variable, []) if root is not root.statement.roots[0] else []
            self._writers[variable] = [*[other for other in siblings if other.root.statement is root.statement], value]
        return value

    def _take_in_failure(self) -> list[Value]:
        """The value that raised, or else those that could not be stored."""
        statement = self.study.failed_statement
        site = self.study.failed_site
        if site and site.root:
            return [self._add(site.root, "", is_suspect=True)]
        values = []
        for root in statement.roots if statement else []:
            values += self.by_root[root][-1:]
        for value in values:
            value.is_suspect = True
            value.is_confirmed = False
        return values

    def _is_wrong_result(self, root: Site) -> bool:
        """A result can be wrong and known all the same: the right value in the wrong place."""
        node = root.statement.node
        if (
            not isinstance(node, ast.Return)
            or not self.task
            or root.statement.function != self.task
            or node.value is None
        ):
            return False
        items = unpacked(node.value)
        if len(items) == 1 or root.node not in items:
            return bool(self.wanted)
        return items.index(root.node) in self.wanted

    def _targets_of(self, root: Site) -> tuple[set[str], bool]:
        if root not in self._targets:
            self._targets[root] = destination_of(root)
        return self._targets[root]


def destination_of(root: Site) -> tuple[set[str], bool]:
    """The variables that a root's value goes into, and whether they keep a part of what they held."""
    match root.statement.node:
        case ast.Return() | ast.Expr(ast.Yield()):
            return {"return"}, False
        case ast.For(target):
            return bound_names(target), False
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if root.node in values and len(targets) == len(values):
            return bound_names(targets[values.index(root.node)]), False
        case ast.Assign(targets):
            return variables_in(targets), not all(isinstance(target, ast.Name | ast.Tuple) for target in targets)
        case ast.AugAssign(target):
            return variables_in([target]), True
        case ast.Expr(value):
            return changed_objects(value, CHANGING_METHODS), True
    return set(), False


def variables_in(targets: list[ast.expr]) -> set[str]:
    """The variables that an assignment changes: `out` for `out[i][j]`."""
    names = set()
    for target in targets:
        for item in unpacked(target):
            while isinstance(item, ast.Subscript | ast.Attribute | ast.Starred):
                item = item.value
            names.add(getattr(item, "id", ""))
    return names


def variable_read_by(site: Site) -> tuple[str, str] | None:
    """By its function and its name. A call reads the "return" of the function that it calls."""
    match site.node:
        case ast.Name(name) if name not in site.inner_names:
            return site.statement.function, name
        case ast.Call(ast.Name(function) | ast.Attribute(attr=function)):
            return function, "return"
    return None


def sources_of(values: list[Value], stop_at_confirmed: bool = False) -> Iterator[Value]:
    """These values, and all that they were made from."""
    seen = set()
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        if value not in seen and not (stop_at_confirmed and value.is_confirmed):
            seen.add(value)
            yield value
            waiting += value.sources
