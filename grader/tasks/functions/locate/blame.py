"""Which line a mend is to be blamed on.

An edit can cancel a mistake that was made elsewhere: `2 * alpha` makes up for a gradient with no 2. Both mends pass
every case, but a teaching assistant would point at only one. These are the signs by which they are told apart.
"""

import ast
import re
from collections.abc import Iterator

from gdlab.source.scanner import indent
from grader.tasks.functions.locate.edits.additions import is_a_setting
from grader.tasks.functions.locate.edits.edit import Edit, cost_of
from grader.tasks.functions.locate.edits.vocabulary import Vocabulary
from grader.tasks.functions.locate.flow import CONSEQUENCE, Value, destination_of
from grader.tasks.functions.locate.previews import Previewer
from grader.tasks.functions.locate.sites import Site, Statement
from grader.tasks.functions.locate.study import Study

# What adds to the doubt about one of several mends, on the scale of an edit's cost:
PER_RIGHT_VARIABLE = -0.65  # that takes one of the solution's values once the mend is made
PER_SHARED_VARIABLE = -0.3  # ... and one that the solution too keeps in a variable
PER_VARIABLE_PUT_TO_USE = -1.5
PER_VARIABLE_ORPHANED = 0.7
WHERE_IT_RAISED = 0.6  # an earlier line that causes an error is more to blame than the one that meets it
AT_A_HELPERS_CALL = 0.7
IN_WORKING_CODE = 1.0
PER_LATER_LINE = -0.001  # of two that are as good, take the later: what was worked out before may well be meant


class Blame:
    """Judges the edits to one version of the code."""

    def __init__(self, previewer: Previewer, solution: Study | None) -> None:
        self.previewer = previewer
        self.solution = solution
        self.subject = previewer.subject
        self.flow = previewer.flow
        self.study = previewer.study

    def is_beyond_doubt(self, edit: Edit) -> bool:
        """Whether a mend is so plain, or so well borne out by the values, that no other need be looked for."""
        if edit.kind in ("indentation", "import", "shadowing") or edit.cost < 0:
            return True
        if edit.kind == "move":  # to another block. Of two statements that change places, either may be at fault
            removal, insertion = edit.splices
            return indent(self.study.excerpt.text[removal.start :]) != indent(insertion.text)
        if self.orphans(edit) or self._helpers_called_by(edit) or self.flow.is_working(edit.statement):
            return False
        is_borne_out = self.previewer.is_newly_right(edit) and self._has_right_sources(edit)
        if edit.statement is self.study.failed_statement:  # an earlier line may have caused the error
            return is_borne_out and edit.kind not in ("extra", "number") and not isinstance(edit.node, ast.Name)
        return is_borne_out or edit.cost <= cost_of("removal")

    def may_make_up_for_another(self, edit: Edit) -> bool:
        """Whether an edit is to code that works elsewhere, or to the call of a helper that gave a doubtful value."""
        helpers = self._helpers_called_by(edit)
        inside = [value for value in self.flow.values if value.root.statement.function in helpers]
        return not all(value.is_confirmed for value in inside) or self.flow.is_working(edit.statement)

    def doubt(self, edit: Edit, mended: Study) -> float:
        """About a mend that begins with this edit. The true one wastes no code, and puts the values between right."""
        unread_before = self.study.unread_variables
        doubt = PER_RIGHT_VARIABLE * mended.agreement(mended.known)
        if self.solution:
            doubt += PER_SHARED_VARIABLE * mended.agreement(self.solution.variable_values)
        doubt += PER_VARIABLE_ORPHANED * len(mended.unread_variables - unread_before)
        doubt += PER_VARIABLE_PUT_TO_USE * len(unread_before - mended.unread_variables)
        if edit.statement is self.study.failed_statement:
            doubt += WHERE_IT_RAISED
        if self._helpers_called_by(edit):
            doubt += AT_A_HELPERS_CALL
        if edit.site and self.flow.is_working(edit.statement):
            doubt += IN_WORKING_CODE
        return doubt + PER_LATER_LINE * edit.statement.node.lineno

    def orphans(self, edit: Edit) -> bool:
        """Whether an edit takes away the only use of a variable or a helper. The mistake may then lie in that."""
        for site in self.study.sites.inside(edit.node) if edit.site else []:
            match site.node:
                case ast.Name(name) if len(self.study.reads[site.statement.function, name]) == 1:
                    if not edit.mentions(name):
                        return True
                case ast.Call(ast.Name(name)) if name in self.study.excerpt.defined:
                    if not edit.mentions(name):
                        return True
        return False

    def shows_a_place(self, edit: Edit) -> bool:
        """For a borrowed edit. The solution's text can stand in for any wrong work, so it must build on right work."""
        assert self.solution and edit.right_site
        right = self.solution.forms[edit.right_site.number]
        inner = self.study.sites.inside(edit.node)
        for site in inner:
            name = self._doubtful_source(site, edit)
            if name and not edit.mentions(name):
                return False
        form = self.study.form(edit.node)
        changes_axes = form and self.previewer.has_right_shapes and len(form.shape) != len(right.shape)
        if [right.fingerprint] == self.subject.expected_values:  # the whole result, so most of it must be right
            inner = [site for site in inner if isinstance(site.node, ast.Name) or self._is_kept(site, edit)]
        elif not changes_axes:
            return True
        return any(map(self._is_right_work, inner))

    def _is_kept(self, site: Site, edit: Edit) -> bool:
        """Whether a site is an edit's place, or one of its two operands, and the solution too works it out."""
        is_near_the_top = site.node is edit.node or (site.parent is edit.node and isinstance(edit.node, ast.BinOp))
        form = self.study.form(site.node)
        return is_near_the_top and form is not None and form.fingerprint in self.study.whole

    def moved_upstream(self, edit: Edit) -> Edit | None:
        """An edit to a variable or to a helper's result, made instead where that value is made.

        None if the value was right where it was made. But a statement that only passes a value on is never to blame.
        """
        origin = self._origin_of(edit) if edit.site else None
        if origin is None or self.flow.is_working(origin.statement):
            return None
        old_text = re.escape(self.study.excerpt.source(edit.node))
        value = self.study.excerpt.operand(origin.node)
        text, uses = re.subn(rf"(?<![\w.]){old_text}(?!\w)", lambda _: value, edit.text)
        if uses:
            is_passed_on = edit.site is edit.root and isinstance(edit.statement.node, ast.Return)
            if self.flow.is_comparable(origin) and not (is_passed_on or self.study.failed_statement):
                return None
        elif not self._replaces_an_orphan(edit):
            return None
        upstream = Vocabulary(self.study, origin.statement).edit(origin, edit.kind, text)
        upstream.borrowed = edit.borrowed
        upstream.cost = edit.cost
        return upstream

    def same_elsewhere(self, edit: Edit) -> Iterator[Edit]:
        """The operation that an edit adds to its place, added to each of the other roots that are under suspicion."""
        if edit.site is None or edit.kind != "operation":
            return
        old_text = self.study.excerpt.operand(edit.node)
        for root, distance in self.flow.distances.items():
            if distance >= CONSEQUENCE or root.statement is edit.statement:
                continue
            words = Vocabulary(self.study, root.statement)
            if not is_a_setting(words, root):
                rival = words.edit(root, edit.kind, edit.text.replace(old_text, words.operand(root.node), 1))
                rival.cost = edit.cost
                rival.unlikeliness = edit.cost + distance
                yield rival

    def _has_right_sources(self, edit: Edit) -> bool:
        """Whether all that an edit's root is made from is right, so that there is nothing to make up for."""
        telling = self.flow.telling_value(edit.root) if edit.root else None
        if telling is None or any(source.is_wrong for source in telling.sources):
            return False
        return edit.kind != "operation" or not any(map(self._may_be_unfinished, telling.sources))

    def _may_be_unfinished(self, value: Value) -> bool:
        """Whether the solution has this value only on its way to another, as a sum is to a mean."""
        is_passing = self.solution is not None and value.fingerprint not in self.solution.variable_values
        return is_passing and value.fingerprint in self.study.whole

    def _helpers_called_by(self, edit: Edit) -> set[str]:
        """To change what a helper gets or gives can make up for a mistake inside it."""
        helpers = set()
        for site in edit.root.sites if edit.root else []:
            match site.node:
                case ast.Call(ast.Name(name)) if name in self.study.excerpt.defined:
                    helpers.add(name)
        return helpers

    def _replaces_an_orphan(self, edit: Edit) -> bool:
        """Whether a variable is set only to be used here, and is replaced by nothing that was waiting for a use."""
        is_variable = isinstance(edit.node, ast.Name)
        return is_variable and self.orphans(edit) and not self.previewer.for_use_of_unread(edit)

    def _origin_of(self, edit: Edit) -> Site | None:
        """The one site that makes the value at an edit's place. After an error, a variable's first will do."""
        statements: list[Statement] = []
        if self.study.failed_statement and self._argument_for(edit):
            return self._argument_for(edit)
        match edit.node:
            case ast.Name(name) if edit.site and not isinstance(edit.site.parent, ast.Assign):
                statements = self.study.assignments.get((edit.statement.function, name), [])
                if self.study.failed_statement:
                    statements = statements[:1]
            case ast.Call(ast.Name(helper)):
                name = "return"
                inside = [other for other in self.study.sites.statements if other.function == helper]
                statements = [other for other in inside if isinstance(other.node, ast.Return)]
        if len(statements) != 1 or statements[0] is edit.statement:
            return None
        roots = [root for root in statements[0].roots if destination_of(root) == ({name}, False)]
        return roots[0] if len(roots) == 1 else None

    def _argument_for(self, edit: Edit) -> Site | None:
        """If an edit is to a helper's parameter, what the helper's one call passes for it."""
        helper = edit.statement.definition
        parameters = [parameter.arg for parameter in helper.args.args] if helper else []
        if not (helper and isinstance(edit.node, ast.Name) and edit.node.id in parameters):
            return None
        position = parameters.index(edit.node.id)
        arguments = []
        for site in self.study.sites.all:
            match site.node:
                case ast.Call(ast.Name(helper.name), passed) if position < len(passed):
                    arguments.append(self.study.sites.by_node.get(passed[position]))
        return arguments[0] if len(arguments) == 1 else None

    def _doubtful_source(self, site: Site, edit: Edit) -> str | None:
        """The name by which a site brings in the work of another statement, if the mistake may be there."""
        function = site.statement.function
        form = self.study.form(site.node)
        match site.node:
            case ast.Name(name) if form and (function, name) in self.study.assignments:
                is_sure = form.kind == "int" or (form.fingerprint in self.study.whole and not self.orphans(edit))
                is_doubtful = site is edit.root or not is_sure or self.flow.has_wrong_value(site)
            case ast.Name(name) if form:
                is_doubtful = self.study.is_strange(form.fingerprint) and not site.inner_names
            case ast.Call(ast.Name(name)):
                is_doubtful = name in self.study.excerpt.defined or (function, name) in self.study.assignments
            case _:
                return None
        return name if is_doubtful else None

    def _is_right_work(self, site: Site) -> bool:
        """Whether a site has one of the solution's values, and not just because that is an input."""
        form = self.study.form(site.node)
        if form is None or form.fingerprint in self.subject.input_values:
            return False
        return self.study.is_telling(form.fingerprint)
