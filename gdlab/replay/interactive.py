"""The replay under the keyboard. prompt_toolkit reads the keys and restores the terminal, on any system."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from gdlab.replay.screen import Screen
from gdlab.trace import Trace

SECONDS_PER_STEP = 0.2
STYLES = {
    "predict": "bold ansiblue",
    "error": "bold ansiyellow",
    "gradient": "bold ansimagenta",
    "update": "bold ansigreen",
    "event": "bold",
    "keys": "reverse",
}
ALIASES = {"h": "left", "l": "right", "k": "up", "j": "down", "c-j": "c-m"}


def play(trace: Trace, against: Trace | None = None, *, ascii_only: bool = False) -> None:
    screen = Screen(trace, against, ascii_only)
    keys = KeyBindings()

    @keys.add("<any>")
    def pressed(event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        name = getattr(key, "value", key)
        if name in ("q", "c-c", "c-d", "<sigint>"):
            event.app.exit()
        else:
            press(screen, ALIASES.get(name, name))

    def draw() -> StyleAndTextTuples:
        size = app.output.get_size()
        return styled(screen, size.columns, size.rows)

    async def keep_playing() -> None:
        while True:
            await asyncio.sleep(SECONDS_PER_STEP)
            if screen.playing:
                screen.advance()
                app.invalidate()

    def start() -> None:
        with suppress(NotImplementedError):  # Windows has no such signal
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, app.exit)
        app.create_background_task(keep_playing())

    window = Window(FormattedTextControl(draw), always_hide_cursor=True)
    app: Application[None] = Application(Layout(window), key_bindings=keys, full_screen=True)
    app.run(pre_run=start, set_exception_handler=False)


def press(screen: Screen, key: str) -> None:
    screen.notice = ""
    if screen.typed is not None:
        type_step(screen, screen.typed, key)
    elif screen.helping or key == "?":
        screen.helping, screen.playing = not screen.helping, False
    elif key == " ":
        screen.playing = not screen.playing
        if screen.playing and screen.k == screen.last:
            screen.go(0)
    elif key == "c":
        screen.comparing = not screen.comparing
    elif key == "g" or key.isdecimal():
        screen.typed, screen.playing = key.strip("g"), False
    else:
        moves: dict[str, tuple[Callable[[int], None], int]] = {
            "right": (screen.go, screen.k + 1),
            "left": (screen.go, screen.k - 1),
            "pagedown": (screen.go, screen.k + 10),
            "pageup": (screen.go, screen.k - 10),
            "home": (screen.go, 0),
            "end": (screen.go, screen.last),
            "down": (screen.go_phases, 1),
            "up": (screen.go_phases, -1),
            "n": (screen.go_events, 1),
            "N": (screen.go_events, -1),
            "]": (screen.go_parameters, 1),
            "[": (screen.go_parameters, -1),
        }
        if key in moves:
            move, amount = moves[key]
            move(amount)
            screen.playing = False


def type_step(screen: Screen, typed: str, key: str) -> None:
    """Digits add to the number, Backspace takes one off, Enter goes there, and any other key gives up."""
    if key.isdecimal() or (key == "-" and not typed):
        screen.typed = (typed + key)[:18]
    elif key == "c-h":
        screen.typed = typed[:-1]
    else:
        screen.typed = None
        if key == "c-m" and typed.strip("-"):
            screen.go_typed(int(typed))


def styled(screen: Screen, width: int, height: int) -> StyleAndTextTuples:
    def style(phase: str) -> str:
        return STYLES[phase] if phase in (screen.phase, "event", "keys") else ""

    pieces: StyleAndTextTuples = []
    for text, phase, update in screen.lines(max(width, 40), max(height, 2)):
        pieces += [(style(phase), text.removesuffix(update)), (style("update"), update), ("", "\n")]
    return pieces[:-1]
