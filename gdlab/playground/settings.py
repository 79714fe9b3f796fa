"""The playground's settings. They are one query string, such as `data=housing&alpha=0.3&show=path,cost`.

docs/playground.md has them as a table. One that is left out, or left empty, has its default.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from gdlab.core.objective import CONVENTIONS, MODELS, Model
from gdlab.core.rule import RULES, RuleName
from gdlab.core.scales import Scale
from gdlab.data.arrays import LARGEST
from gdlab.errors import InputError, require_readable_format
from gdlab.yamlfile import suggest

VERSION = 1
MOST_LETTERS = 20_000
MOST_STEPS = 10_000
MOST_DEGREE = 12

CHARTS = ("fit", "path", "cost")
CONTROLS = (
    "alpha", "steps", "scale", "batch", "l2", "rule", "beta", "degree", "test", "model",
    "data",  # choose a lab or load a file, and choose its columns
    "start",  # click the contours, or drag the line that descent starts from
    "points",  # drag the data
    "pin", "player",
)  # fmt: skip
BY_HAND = "line"  # the control that stands apart: you fit the line yourself, and there is no descent

# What a pinned run may have of its own. It shares the rest, which is the data.
PINNABLE = ("degree", "start", "alpha", "steps", "scale", "batch", "l2", "rule", "beta", "convention")


class MovedPoint(NamedTuple):
    row: int  # from 1
    across: float  # the first feature
    up: float  # the target; or for a logistic model, any second feature


@dataclass(frozen=True)
class Settings:
    """None stands for what the lab has, or for a file, what `fit` would choose."""

    # The data.
    data: str = "line"  # a lab, or a CSV file
    target: str | None = None
    features: tuple[str, ...] | None = None
    model: Model = "linear"
    degree: int = 1
    test: float | str | None = None  # a share of the rows, or a CSV file
    moved: tuple[MovedPoint, ...] = ()  # moved=2:1.5:600,3:3:700

    # The run.
    alpha: float | None = None
    steps: int | None = None
    start: tuple[float, ...] | str | None = None  # zeros, random, or theta as descended, with the bias first
    scale: bool | None = None
    batch: int | None = None  # None: all the rows
    l2: float = 0.0
    rule: RuleName = "plain"
    beta: float = 0.9
    convention: Scale | None = None
    seed: int = 0
    pin: str = ""  # a run to compare, by how it differs from this one: pin=alpha:0.01;rule:plain

    # What is on offer.
    show: tuple[str, ...] | None = None  # of CHARTS
    controls: tuple[str, ...] = CONTROLS  # or BY_HAND, or none
    verdict: str = "full"  # a short one gives no reasons and no advice

    @property
    def is_by_hand(self) -> bool:
        return BY_HAND in self.controls

    @property
    def charts(self) -> tuple[str, ...]:
        wanted = self.show or (("fit",) if self.is_by_hand else CHARTS)
        if self.is_by_hand:  # with no steps, there is no cost by step
            return tuple(name for name in ("fit", "path") if name in wanted) or ("fit",)
        return tuple(name for name in CHARTS if name in wanted)


def number(text: str, least: float = -LARGEST, below: float = LARGEST) -> float:
    value = float(text.replace("−", "-"))
    if not least <= value < below:  # NaN too
        raise ValueError
    return value


def whole_number(text: str, least: int = 1, most: int = 10**9) -> int:
    value = int(text)
    if not least <= value <= most:
        raise ValueError
    return value


def parts_of(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(","))


def read_test(text: str) -> float | str:
    try:
        float(text)
    except ValueError:
        return text
    return number(text, least=1e-9, below=1)


def read_start(text: str) -> tuple[float, ...] | str:
    if text in ("zeros", "random"):
        return text
    return tuple(map(number, parts_of(text)))


def read_batch(text: str) -> int | None:
    return None if text == "all" else whole_number(text)


def read_moved(text: str) -> tuple[MovedPoint, ...]:
    points = []
    for part in parts_of(text):
        row, across, up = part.split(":")
        points.append(MovedPoint(whole_number(row), number(across), number(up)))
    return tuple(points)


class Reader(NamedTuple):
    """How a setting's text becomes its value. For a text that will not do, `read` raises ValueError or KeyError."""

    read: Callable[[str], Any]
    wanted: str


def one_of(*choices: str) -> Reader:
    return Reader(lambda text: choices[choices.index(text)], f"one of: {', '.join(choices)}")


def some_of(*choices: str) -> Reader:
    read_one = one_of(*choices).read
    return Reader(lambda text: tuple(map(read_one, parts_of(text))), f"some of: {', '.join(choices)}")


SWITCH = {"yes": True, "true": True, "on": True, "1": True, "no": False, "false": False, "off": False, "0": False}

READERS = {
    "data": Reader(str, "a lab or a file"),
    "target": Reader(str, "a column"),
    "features": Reader(parts_of, "some columns"),
    "model": one_of(*MODELS),
    "degree": Reader(partial(whole_number, most=MOST_DEGREE), f"a whole number from 1 to {MOST_DEGREE}"),
    "test": Reader(read_test, "a share between 0 and 1, such as 0.2, or a file"),
    "moved": Reader(read_moved, "a row and its place for each point, such as 2:1.5:600,3:3:700"),
    "alpha": Reader(partial(number, least=1e-300), "a number above 0, such as 0.1"),
    "steps": Reader(partial(whole_number, most=MOST_STEPS), f"a whole number from 1 to {MOST_STEPS}"),
    "start": Reader(read_start, "zeros, random, or numbers such as 0,1"),
    "scale": Reader(SWITCH.__getitem__, "yes or no"),
    "batch": Reader(read_batch, "a whole number of rows, or all"),
    "l2": Reader(partial(number, least=0), "a number, 0 or more"),
    "rule": one_of(*RULES),
    "beta": Reader(partial(number, least=0, below=1), "a number from 0 to below 1, such as 0.9"),
    "convention": one_of(*CONVENTIONS["linear"]),
    "seed": Reader(partial(whole_number, least=0), "a whole number, 0 or more"),
    "pin": Reader(str, "settings such as alpha:0.01;rule:plain"),
    "show": some_of(*CHARTS),
    "controls": some_of(*CONTROLS, BY_HAND, "none"),
    "verdict": one_of("full", "short"),
}

# The settings that lose their meaning when another is changed.
OUTDATED_BY = {
    "data": ("target", "features", "model", "test", "moved", "seed", "pin", *PINNABLE),
    "target": ("features", "moved", "start", "pin"),
    "features": ("moved", "start", "pin"),
    "model": ("moved", "start", "convention", "pin"),
    "degree": ("start",),
}


def read_settings(text: str) -> Settings:
    """
    >>> read_settings("data=housing&alpha=.3").alpha
    0.3
    """
    if len(text) > MOST_LETTERS:
        raise InputError(f"The settings are over {MOST_LETTERS:,} letters long.", "Leave some out.")
    given = dict(parse_qsl(text, keep_blank_values=True))
    version = read_value("v", given.pop("v", "1"), Reader(whole_number, str(VERSION)))
    require_readable_format("The address", version, VERSION)
    settings = Settings()
    for name, value in given.items():
        settings = with_setting(settings, name, value)
    pinned_settings(settings)  # so that a wrong pin is refused here too
    return settings


def read_value(name: str, text: str, reader: Reader) -> Any:
    try:
        return reader.read(text)
    except (ValueError, KeyError):
        raise InputError(f"{name} is {text!r:.60}.", f"Give {reader.wanted}.") from None


def with_setting(settings: Settings, name: str, text: str) -> Settings:
    if name not in READERS:
        raise InputError(f"There is no setting called {name!r:.60}.", suggest(name[:60], list(READERS)))
    text = text.strip()
    value = read_value(name, text, READERS[name]) if text else getattr(Settings, name)
    return replace(settings, **{name: value})


def changed(settings: Settings, name: str, text: str) -> Settings:
    """The settings after a control has been moved."""
    result = with_setting(settings, name, text)
    if result != settings:
        for outdated in OUTDATED_BY.get(name, ()):
            result = with_setting(result, outdated, "")
    return result


def pinned_settings(settings: Settings) -> Settings | None:
    if not settings.pin:
        return None
    own = {}
    for part in settings.pin.split(";"):
        name, _, text = part.partition(":")
        if name not in PINNABLE:
            remedy = f"Give {READERS['pin'].wanted}. A pinned run may have its own {', '.join(PINNABLE)}."
            raise InputError(f"pin has {part!r:.60}.", remedy)
        own[name] = text
    pinned = replace(settings, pin="")
    for name in sorted(own, key=PINNABLE.index):  # the degree comes first, since it outdates the start
        pinned = changed(pinned, name, own[name])
    return pinned


def pin_of(settings: Settings) -> str:
    """A pin that keeps this run as it is, whatever is changed afterwards."""
    return ";".join(f"{name}:{text_of(getattr(settings, name))}" for name in PINNABLE)


def settings_text(settings: Settings) -> str:
    """The query string, without the defaults.

    >>> settings_text(Settings(data="housing", start=(0.0, 1.5, 2.0), scale=False))
    'data=housing&start=0,1.5,2&scale=no&v=1'
    """
    texts = {"data": settings.data}
    for field in fields(settings):
        value = getattr(settings, field.name)
        if value != field.default:
            texts[field.name] = text_of(value)
    return urlencode(texts | {"v": str(VERSION)}, safe=",:;/")


def text_of(value: object) -> str:
    """A value as its reader takes it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace("e+", "e")
    if isinstance(value, tuple):
        separator = ":" if isinstance(value, MovedPoint) else ","
        return separator.join(map(text_of, value))
    return str(value)
