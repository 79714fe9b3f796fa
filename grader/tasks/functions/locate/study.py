"""The values that one version of the code worked out, and where they first leave the solution's."""

import ast
import math
import re
from collections import defaultdict
from functools import cached_property
from itertools import islice

from msgspec import Struct

from gdlab.source.names import bound_names
from grader.execute.runner.fingerprints import is_commonplace, shape_in
from grader.exercise.stored_key import KnownValues
from grader.records.outcome import Failure, Outcome, Value
from grader.tasks.functions.locate.budget import Usage
from grader.tasks.functions.locate.sites import Site, Sites, Statement, number_in

MAX_PICKS = 30
NUMPY = "module:numpy"  # its fingerprint

Variable = tuple[str, str]  # by its function, or "", and its name


class Form(Struct, frozen=True, array_like=True):
    """What is known of a value."""

    kind: str  # as in KINDS, in runner/fingerprints.py
    shape: list[int]
    fingerprint: str


Scope = dict[str, Form]  # by variable


class Summary(Struct, frozen=True, array_like=True):
    """An outcome in brief."""

    failure: str  # its kind, or ""
    changed_arguments: int
    parts: list[tuple[str, float | None]]  # each value's fingerprint and, if it is numbers, their weighted sum
    outcome: Outcome | None = None  # in full, where a sum cannot tell whether it is right


class SiteLog(Struct, frozen=True):
    """What the runner saw of a watched run. A site goes by its number."""

    sites: list[int]  # in the order that their values came
    fingerprints: list[str]  # of those values
    forms: list[tuple[int, Form]]  # each site's first
    scopes: list[tuple[int, Scope]]  # at each root's first visit
    pieces: list[str]
    unfinished: int | None  # the innermost site that was begun and never gave a value
    last: int | None  # the site that was last begun or finished
    failure: Failure | None
    last_forms: list[tuple[int, Form]]  # each site's last, after a failure
    lines: int  # that it executed
    summary: Summary


class Run(Usage, frozen=True):
    """One try."""

    ran_away: bool
    summary: Summary


class Sighting(Struct, frozen=True):
    """A site's value at one visit, beside another expression's, and the variables that it is made from."""

    visit: int  # from 1
    value: Value
    other: Value
    variables: dict[str, Value]


class Study:
    """One watched run. A value is "known" if the solution works it out too, on the same case."""

    def __init__(self, sites: Sites, log: SiteLog, known: KnownValues) -> None:
        self.sites = sites
        self.excerpt = sites.excerpt
        self.log = log
        self.whole = set(known.whole)
        self.known = self.whole.union(known.pieces)
        self.forms = dict(log.forms)
        self.scopes = dict(log.scopes)
        self.values: dict[int, list[str]] = defaultdict(list)  # each site's fingerprints, visit by visit
        for number, value in zip(log.sites, log.fingerprints):
            self.values[number].append(value)
        self._statement_scopes: dict[Statement, Scope] = {}

    def is_known(self, value: str) -> bool:
        return value in self.known

    def is_strange(self, value: str) -> bool:
        """Whether the solution lacks a value, and that could mean something."""
        return value not in self.known and not is_commonplace(value)

    def is_telling(self, value: str) -> bool:
        """Whether a value is known, and could hardly be so by chance."""
        return value in self.known and not is_commonplace(value)

    def is_surely_right(self, value: str) -> bool:
        """One number can be an entry of something by chance."""
        return self.is_telling(value) and (value in self.whole or shape_in(value) != "()")

    def form(self, node: ast.AST) -> Form | None:
        """Of a node's first value. None if it never had one."""
        site = self.sites.by_node.get(node)
        return self.forms.get(site.number) if site else None

    def was_reached(self, statement: Statement) -> bool:
        if not statement.sites:
            return statement.outer is None or self.was_reached(statement.outer)
        return any(site.number in self.forms or site.number in self.scopes for site in statement.sites)

    def scope(self, statement: Statement) -> Scope:
        """The variables as a statement first finds them, or else as the nearest one before it did."""
        if statement not in self._statement_scopes:
            self._statement_scopes[statement] = self._nearest_scope(statement)
        return self._statement_scopes[statement]

    def _nearest_scope(self, statement: Statement) -> Scope:
        position = self.sites.statements.index(statement)
        for earlier in reversed(self.sites.statements[: position + 1]):
            for root in earlier.roots:
                if root.number in self.scopes and earlier.function == statement.function:
                    scope = self.scopes[root.number]
                    return {name: scope[name] for name in scope if self._is_at_hand(name, statement)}
        return {}

    def _is_at_hand(self, name: str, statement: Statement) -> bool:
        """A function could name the top level's variables, but would then go round its own parameters."""
        definition = statement.definition
        if definition and ("", name) in self.assignments:
            return name in re.findall(r"\w+", self.excerpt.source(definition))
        return name.removeprefix("self.").isidentifier()

    def history(self, statement: Statement, name: str) -> set[str]:
        """All the values that a variable of this statement's function was seen to hold."""
        return self._histories[statement.function, name]

    @cached_property
    def _histories(self) -> dict[Variable, set[str]]:
        histories: dict[Variable, set[str]] = defaultdict(set)
        for variable, sites in self.reads.items():
            for site in sites:
                histories[variable].update(self.values[site.number])
        for root in self.reached_roots:
            for name, form in self.scopes[root.number].items():
                histories[root.statement.function, name].add(form.fingerprint)
        return histories

    @cached_property
    def variable_values(self) -> set[str]:
        """Those that any variable held."""
        return set().union(*self._histories.values())

    @cached_property
    def numpy_prefix(self) -> str:
        """How this code spells "numpy.": usually "np.", and nothing at all after `from numpy import *`."""
        for scope in self.scopes.values():
            for name, form in scope.items():
                if form.fingerprint == NUMPY and name.isidentifier():
                    return f"{name}."
        return ""

    def picks_near(self, statement: Statement) -> Scope:
        """The picks and slices that this statement's function makes anywhere, such as `theta[1:]`, by their texts."""
        picks: Scope = {}
        for site in self.sites.all:
            is_near = site.statement.function == statement.function
            if isinstance(site.node, ast.Subscript) and is_near and site.number in self.forms:
                picks.setdefault(self.excerpt.source(site.node), self.forms[site.number])
        return dict(islice(picks.items(), MAX_PICKS))

    @cached_property
    def failed_site(self) -> Site | None:
        """The expression that raised, if one did."""
        unfinished = self.numbered(self.log.unfinished)
        if unfinished and unfinished.statement is self.failed_statement:
            return unfinished
        return None

    @cached_property
    def failed_statement(self) -> Statement | None:
        """The statement that raised, whether in one of its expressions or in storing a value."""
        if not self.log.failure:
            return None
        unfinished = self.numbered(self.log.unfinished)
        last = self.numbered(self.log.last)
        if last and (unfinished is None or unfinished.statement.function != last.statement.function):
            return last.statement
        return unfinished.statement if unfinished else None

    def numbered(self, number: int | None) -> Site | None:
        is_valid = number is not None and 0 <= number < len(self.sites.all)
        return self.sites.all[number] if is_valid and number is not None else None

    def telling_site(self, site: Site) -> Site | None:
        """The site whose value to show for an edit to this one. A number's right value would be the mend itself."""
        if number_in(site.node) is None and not isinstance(site.node, ast.Constant):
            return site
        around = [other for other in site.statement.sites if site in self.sites.inside(other.node)]
        return around[-2] if len(around) > 1 else None

    def is_right(self, site: Site) -> bool:
        return not any(map(self.is_strange, self.values[site.number]))

    @cached_property
    def reached_roots(self) -> list[Site]:
        return [root for root in self.sites.roots if root.number in self.scopes]

    @cached_property
    def reads(self) -> dict[Variable, list[Site]]:
        """The sites that read each variable."""
        reads = defaultdict(list)
        for site in self.sites.all:
            if isinstance(site.node, ast.Name):
                reads[site.statement.function, site.node.id].append(site)
        return reads

    @cached_property
    def assignments(self) -> dict[Variable, list[Statement]]:
        """The statements that set each variable, or a part of it."""
        assignments = defaultdict(list)
        for statement in self.sites.statements:
            if isinstance(statement.node, ast.Assign | ast.AugAssign):
                for name in bound_names(statement.node):
                    assignments[statement.function, name].append(statement)
        return dict(assignments)

    @cached_property
    def unread_variables(self) -> set[Variable]:
        """The variables and parameters that are never used. Nobody means to write one, unless they call it `_`."""
        variables = set(self.assignments)
        for statement in self.sites.statements:
            if isinstance(statement.node, ast.FunctionDef):
                variables.update((statement.node.name, argument.arg) for argument in statement.node.args.args)
        used = {variable for variable, sites in self.reads.items() if sites}
        used_anywhere = {name for _, name in used}
        unread = set()
        for function, name in variables - used:
            is_called = f"{name}(" in self.excerpt.text
            if not (name.startswith("_") or is_called or (not function and name in used_anywhere)):
                unread.add((function, name))
        return unread

    def unread_in(self, statement: Statement) -> list[str]:
        return sorted(name for function, name in self.unread_variables if function == statement.function)

    @property
    def made_numbers(self) -> int:
        """Roughly how many the run worked out."""
        return sum(math.prod(form.shape) * len(self.values[number]) for number, form in self.forms.items())

    @cached_property
    def telling_values(self) -> set[str]:
        return set(filter(self.is_telling, self.log.fingerprints))

    def agreement(self, values: set[str]) -> int:
        """How many of its variables take one of these values, other than by chance."""
        return sum(not all(map(is_commonplace, history & values)) for history in self._histories.values())
