"""Which of a learner's tasks use which, and so which of them the solution must stand in for."""

from grader.execute.code import Code
from grader.records.result import TaskStatus
from grader.tasks.examiner import Marks
from grader.tasks.functions.cases import Cases


class Dependencies:
    """Who depends on whom in one file, given the marks so far."""

    def __init__(self, cases: Cases, code: Code, marks: Marks) -> None:
        self.cases = cases
        self.code = code
        self.marks = marks

    @property
    def roots(self) -> list[str]:
        """The functions that were marked as not right in themselves."""
        return self._functions_marked("failed", "todo", "unjudged")

    @property
    def passed_functions(self) -> list[str]:
        return self._functions_marked("passed")

    @property
    def unmarked(self) -> list[str]:
        return [name for name in self.cases.kinds if name not in self.marks]

    @property
    def to_replace(self) -> list[str]:
        """The roots, and the passing functions that call one, since those may have been bent to suit it."""
        roots = self.roots
        names = list(roots)
        for name in self.passed_functions:
            if self.code.may_call(self.cases.kinds[name].entries, roots):
                names.append(name)
        return names

    def uses(self, name: str, others: set[str]) -> bool:
        """Whether the main file shows that a task uses one of the others."""
        defined = self.cases.kinds[name].entries
        return self.code.reaches(defined, self._with_their_users(others) - {name})

    def may_use(self, name: str, others: set[str]) -> bool:
        """Whether a task uses one of the others, or could do so through a module beside the main file."""
        defined = self.cases.kinds[name].entries
        return self.code.may_call(defined, self._with_their_users(others) - {name})

    def roots_behind(self, name: str) -> list[str]:
        """The roots that a task uses. If that cannot be told, all of them."""
        if self.code.has_modules:
            return self.roots
        used = [root for root in self.roots if self.uses(name, {root})]
        return used or self.roots

    def trusted_by(self, name: str) -> list[str]:
        """The passing functions that a task may call, and that nothing stands in for yet."""
        defined = self.cases.kinds[name].entries
        replaced = self.to_replace
        trusted = []
        for other in self.passed_functions:
            if other in replaced:
                continue
            if self.code.may_call(defined, [other]):
                trusted.append(other)
        return trusted

    def _with_their_users(self, tasks: set[str]) -> set[str]:
        """These tasks, and the roots whose stand-ins call one: until it is marked, they call the learner's version."""
        names = set(tasks)
        for root in self.roots:
            called = self.cases.key.builds_on.get(root, [])
            if tasks.intersection(called):
                names.add(root)
        return names

    def _functions_marked(self, *statuses: TaskStatus) -> list[str]:
        names = []
        for name, result in self.marks.items():
            if result.status in statuses and self.cases.is_function(name):
                names.append(name)
        return names
