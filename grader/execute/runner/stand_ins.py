"""The solution's functions, standing in for a learner's, so that the code which calls them can be judged alone."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from grader.execute.runner.values import plain_value

Function = Callable[..., Any]


class StandIns:
    def __init__(self) -> None:
        self.globals: dict[str, Any] = {}  # the solution's own
        self.functions: dict[str, Function] = {}
        self.ignored_an_option = False  # a caller set a parameter that only the learner's function has
        self.in_own_form = False  # whether results are arranged as the learner's functions arrange theirs

    def load(self, code: CodeType, names: list[str], in_own_form: bool) -> None:
        self.in_own_form = in_own_form
        exec(code, self.globals)
        self.functions = {name: self.globals[name] for name in names}

    def replace(self, name: str, own: Function, learner_globals: dict[str, Any]) -> Function:
        """Put the stand-in wherever the learner's function is known: under an alias, in a module, or as a method."""
        stand_in = self._callable_like(own, self.functions[name])
        if self.in_own_form:
            stand_in = returning_like(own, stand_in)
        learner_globals[name] = stand_in
        function = getattr(own, "__func__", own)
        if isinstance(function, FunctionType):
            rebind(learner_globals, own, stand_in)
            rebind(function.__globals__, own, stand_in)
        return stand_in

    def _callable_like(self, own: Function, right: Function) -> Function:
        """`right`, taking the learner's parameter names, defaults and options too, since their callers use them."""
        try:
            own_signature = inspect.signature(own)
            right_signature = inspect.signature(right)
        except (TypeError, ValueError):
            return right
        if own_signature == right_signature or has_starred(own_signature) or has_starred(right_signature):
            return right
        renamed = matching_names(own_signature, right_signature)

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
                elif name in renamed:
                    arguments[renamed[name]] = value
                elif not is_default(value, own_signature.parameters[name]):
                    self.ignored_an_option = True
            return right(**arguments)

        return stand_in


def returning_like(own: Function, right: Function) -> Function:
    """`right`'s numbers, in the order and shapes of the learner's result, which a caller may be written for."""

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        own_result = own(*deepcopy(args), **deepcopy(kwargs))
        right_result = right(*args, **kwargs)
        right_parts = right_result if isinstance(right_result, tuple) else (right_result,)
        if isinstance(own_result, tuple):
            return tuple(mended(part, right_parts) for part in own_result)
        return mended(own_result, right_parts)

    return stand_in


def mended(own: Any, right_parts: tuple[Any, ...]) -> Any:
    """The nearest right value of the same size, in the shape of the learner's. With none, the learner's stays.

    >>> mended(np.array([[1.0], [5.0]]), ([90.0, 90.0], [2.0, 6.0], 3.0)).tolist()
    [[2.0], [6.0]]
    """
    own_value = plain_value(own)
    if own_value["kind"] not in ("array", "loose"):
        return own
    numbers = own_value["data"]
    candidates = [np.reshape(part, numbers.shape) for part in right_parts if np.size(part) == numbers.size]
    return min(candidates, key=lambda candidate: np.abs(candidate - numbers).sum(), default=own)


def matching_names(own: inspect.Signature, right: inspect.Signature) -> dict[str, str]:
    """The solution's name for each of the learner's parameters: by position, or by name for the optional ones.

    >>> own = inspect.signature(lambda w, rate, verbose=False, floor=0: w)
    >>> matching_names(own, inspect.signature(lambda theta, alpha, floor=0: theta))
    {'w': 'theta', 'rate': 'alpha', 'floor': 'floor'}
    """
    required = [name for name, parameter in right.parameters.items() if parameter.default is parameter.empty]
    names = dict(zip(own.parameters, required))
    optional = [name for name in right.parameters if name not in required]
    for position, name in enumerate(own.parameters):
        if name in names:
            continue
        if name in optional:
            names[name] = name
        elif own.parameters[name].default is inspect.Parameter.empty and position < len(right.parameters):
            names[name] = list(right.parameters)[position]
    return names


def has_starred(signature: inspect.Signature) -> bool:
    return any(each.kind is each.VAR_POSITIONAL for each in signature.parameters.values())


def is_default(value: Any, parameter: inspect.Parameter) -> bool:
    if parameter.kind is parameter.VAR_KEYWORD:
        return not value
    is_simple = isinstance(value, bool | int | float | str) and isinstance(parameter.default, bool | int | float | str)
    return value == parameter.default if is_simple else value is parameter.default


def rebind(names: dict[str, Any], own: Function, stand_in: Function) -> None:
    function = getattr(own, "__func__", own)
    for alias, value in list(names.items()):
        if value is own:
            names[alias] = stand_in
        elif isinstance(value, type):
            for method, member in list(vars(value).items()):
                if getattr(member, "__func__", member) is function:
                    setattr(value, method, staticmethod(stand_in))
