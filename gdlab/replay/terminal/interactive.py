"""The replay under the keyboard. prompt_toolkit reads the keys and restores the terminal, on any system."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from gdlab.replay.terminal.screen import Screen
from gdlab.trace import Trace

SECONDS_PER_STEP = 0.2
MOST_TYPED = 18
STYLES = {
    "predict": "bold ansiblue",
    "error": "bold ansiyellow",
    "gradient": "bold ansimagenta",
    "update": "bold ansigreen",
    "event": "bold",
    "keys": "reverse",
}

# Keys, by the names that prompt_toolkit gives them.
ENTER = "c-m"
BACKSPACE = "c-h"
QUIT_KEYS = ("q", "c-c", "c-d", "<sigint>")
SAME_KEYS = {"h": "left", "l": "right", "k": "up", "j": "down", "c-j": ENTER}


def play(trace: Trace, against: Trace | None = None, *, ascii_only: bool = False) -> None:
    """Take over the terminal, and replay the trace until the user quits."""
    screen = Screen(trace, against, ascii_only)
    bindings = KeyBindings()

    @bindings.add("<any>")
    def on_key(event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        name = key.value if isinstance(key, Keys) else key
        if name in QUIT_KEYS:
            event.app.exit()
        else:
            press(screen, SAME_KEYS.get(name, name))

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
        loop = asyncio.get_running_loop()
        with suppress(NotImplementedError):  # Windows has no such signal
            loop.add_signal_handler(signal.SIGTERM, app.exit)
        app.create_background_task(keep_playing())

    window = Window(FormattedTextControl(draw), always_hide_cursor=True)
    app: Application[None] = Application(Layout(window), key_bindings=bindings, full_screen=True)
    app.run(pre_run=start, set_exception_handler=False)


def press(screen: Screen, key: str) -> None:
    """Do what a key asks."""
    screen.notice = ""
    if screen.typed is not None:
        type_step(screen, screen.typed, key)
    elif screen.showing_help or key == "?":
        screen.showing_help = not screen.showing_help
        screen.playing = False
    elif key == " ":
        screen.playing = not screen.playing
        if screen.playing and screen.k == screen.last:
            screen.go(0)
    elif key == "c":
        screen.comparing = not screen.comparing
    elif key == "g" or key.isdecimal():
        screen.typed = "" if key == "g" else key
        screen.playing = False
    else:
        move_cursor(screen, key)


def move_cursor(screen: Screen, key: str) -> None:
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
    """Take a key of a step's number. Backspace takes a digit off, Enter goes there, and any other key gives up."""
    is_leading_minus = key == "-" and not typed
    if key.isdecimal() or is_leading_minus:
        screen.typed = (typed + key)[:MOST_TYPED]
    elif key == BACKSPACE:
        screen.typed = typed[:-1]
    else:
        screen.typed = None
        if key == ENTER and typed.strip("-"):
            screen.go_typed(int(typed))


def styled(screen: Screen, width: int, height: int) -> StyleAndTextTuples:
    """The screen's lines, with the current phase in colour."""
    lit = (screen.phase, "event", "keys")
    styles = {name: STYLES[name] for name in lit}
    pieces: StyleAndTextTuples = []
    width = max(width, 40)
    height = max(height, 2)
    for line in screen.lines(width, height):
        start = line.text.removesuffix(line.update)
        line_style = styles.get(line.phase, "")
        pieces.append((line_style, start))
        update_style = styles.get("update", "")
        pieces.append((update_style, line.update))
        pieces.append(("", "\n"))
    return pieces[:-1]
