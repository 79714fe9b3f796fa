"""The solution's functions, standing in for a learner's, so that the code which calls them can be judged alone."""

from collections.abc import Callable
from copy import deepcopy
from inspect import Parameter, Signature, getattr_static, signature
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from grader.execute.runner.patches import runner_patches
from grader.execute.runner.values import is_numeric, plain_value

Function = Callable[..., Any]
HELPER_PREFIX = "_solution_"  # of the solution's methods that are no tasks, since the learner's may have their names
SIMPLE_TYPES = (bool, int, float, str)


class StandIns:
    """The solution's functions. Throughout, `own` is the learner's function, and `right` the solution's."""

    def __init__(self) -> None:
        self.globals: dict[str, Any] = {}  # the solution's own
        self.functions: dict[str, Function] = {}
        self.methods: list[str] = []  # as Class.method
        self.ignored_an_option = False  # a caller set a parameter that only the learner's function has
        self._in_own_form = False  # whether results are arranged as the learner's functions arrange theirs

    def load(self, code: CodeType, names: list[str], in_own_form: bool) -> None:
        self._in_own_form = in_own_form
        exec(code, self.globals)
        self.functions = {name: self.globals[name] for name in names if "." not in name}
        self.methods = [name for name in names if "." in name]

    def replace_methods(self, name: str, own: Any) -> None:
        """Give the learner's class the methods that stand in, and the helpers and constants that those use."""
        replaced = [method.partition(".")[2] for method in self.methods if method.startswith(f"{name}.")]
        if not replaced or not isinstance(own, type):
            return
        for base in reversed(self.globals[name].__mro__[:-1]):
            for member_name, member in vars(base).items():
                own_member = getattr_static(own, member_name, None)
                if member_name in replaced:
                    runner_patches.set(own, member_name, self._method_like(own_member, member))
                elif member_name.startswith(HELPER_PREFIX) or not (hasattr(own, member_name) or "__" in member_name):
                    runner_patches.set(own, member_name, member)

    def _method_like(self, own: Any, right: Any) -> Any:
        if not (isinstance(own, FunctionType) and isinstance(right, FunctionType)):
            return right
        return self._callable_like(own, right)

    def replace(self, name: str, own: Function, learner_globals: dict[str, Any]) -> Function:
        """Put the stand-in wherever the learner's function is known: under an alias, in a module, or as a method."""
        right = self.functions[name]
        stand_in = right if isinstance(right, type) else self._callable_like(own, right)
        if self._in_own_form and not isinstance(right, type):
            stand_in = returning_like(own, stand_in)
        learner_globals[name] = stand_in
        function = unbound(own)
        if isinstance(function, FunctionType):
            rebind(learner_globals, own, stand_in)
            rebind(function.__globals__, own, stand_in)
        return stand_in

    def _callable_like(self, own: Function, right: Function) -> Function:
        """`right`, taking the learner's parameter names, defaults and options too, since their callers use them."""
        try:
            own_signature = signature(own)
            right_signature = signature(right)
        except (TypeError, ValueError):
            return right
        if own_signature == right_signature:
            return right
        if has_star_args(own_signature) or has_star_args(right_signature):
            return right
        right_names = matching_names(own_signature, right_signature)

        def stand_in(*args: Any, **kwargs: Any) -> Any:
            try:
                bound = own_signature.bind(*args, **kwargs)
            except TypeError:  # the call does not suit the learner's function, but it may be as the exercise asks
                return right(*args, **kwargs)
            bound.apply_defaults()
            arguments = {}
            for name, value in bound.arguments.items():
                if name in kwargs and name in right_signature.parameters:
                    arguments[name] = value
                elif name in right_names:
                    arguments[right_names[name]] = value
                elif not is_default(value, own_signature.parameters[name]):
                    self.ignored_an_option = True
            return right(**arguments)

        return stand_in


def returning_like(own: Function, right: Function) -> Function:
    """`right`'s numbers, in the order and shapes of the learner's result, which a caller may be written for."""

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        own_result = own(*deepcopy(args), **deepcopy(kwargs))
        right_parts = right(*args, **kwargs)
        if not isinstance(right_parts, tuple):
            right_parts = (right_parts,)
        if isinstance(own_result, tuple):
            return tuple(nearest_right_part(part, right_parts) for part in own_result)
        return nearest_right_part(own_result, right_parts)

    return stand_in


def nearest_right_part(own_part: Any, right_parts: tuple[Any, ...]) -> Any:
    """The nearest right value of the same size, in the shape of the learner's. With none, the learner's stays.

    >>> nearest_right_part(np.array([[1.0], [5.0]]), ([90.0, 90.0], [2.0, 6.0], 3.0)).tolist()
    [[2.0], [6.0]]
    """
    plain = plain_value(own_part)
    if not is_numeric(plain):
        return own_part
    numbers = plain["data"]

    def distance(candidate: np.ndarray) -> float:
        return np.abs(candidate - numbers).sum()

    candidates = []
    for part in right_parts:
        if np.size(part) == numbers.size:
            candidates.append(np.reshape(part, numbers.shape))
    return min(candidates, key=distance, default=own_part)


def matching_names(own: Signature, right: Signature) -> dict[str, str]:
    """The solution's name for each of the learner's parameters: by position, or by name for the optional ones.

    >>> own = signature(lambda w, rate, verbose=False, floor=0: w)
    >>> matching_names(own, signature(lambda theta, alpha, floor=0: theta))
    {'w': 'theta', 'rate': 'alpha', 'floor': 'floor'}
    """
    right_names = list(right.parameters)
    required = [name for name in right_names if is_required(right, name)]
    optional = [name for name in right_names if name not in required]
    matches = dict(zip(own.parameters, required))
    for position, name in enumerate(own.parameters):
        if name in matches:
            continue
        if name in optional:
            matches[name] = name
        elif is_required(own, name) and position < len(right_names):
            matches[name] = right_names[position]
    return matches


def is_required(function_signature: Signature, name: str) -> bool:
    parameter = function_signature.parameters[name]
    return parameter.default is Parameter.empty


def has_star_args(function_signature: Signature) -> bool:
    parameters = function_signature.parameters.values()
    kinds = [parameter.kind for parameter in parameters]
    return Parameter.VAR_POSITIONAL in kinds


def is_default(value: Any, parameter: Parameter) -> bool:
    if parameter.kind is Parameter.VAR_KEYWORD:
        return not value
    default = parameter.default
    if isinstance(value, SIMPLE_TYPES) and isinstance(default, SIMPLE_TYPES):
        return value == default
    return value is default


def unbound(function: Any) -> Any:
    """The function behind a method. Any other function is its own."""
    return getattr(function, "__func__", function)


def rebind(namespace: dict[str, Any], own: Function, stand_in: Function) -> None:
    """Replace `own` under each of its names in a namespace, and in the classes there."""
    for alias, value in list(namespace.items()):
        if value is own:
            runner_patches.set_item(namespace, alias, stand_in)
        elif isinstance(value, type):
            for method, member in list(vars(value).items()):
                if unbound(member) is unbound(own):
                    runner_patches.set(value, method, staticmethod(stand_in))
