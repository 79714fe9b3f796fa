"""What the benchmarks share."""

import subprocess
import sys
import time
from pathlib import Path

GDLAB = str(Path(sys.executable).with_name("gdlab"))


def side_by_side(*functions, rounds=9):
    """The shortest time of each, taking turns so that all meet the same machine."""
    best = [float("inf")] * len(functions)
    for _ in range(rounds):
        for k, function in enumerate(functions):
            start = time.perf_counter()
            function()
            best[k] = min(best[k], time.perf_counter() - start)
    return best


def command(*words, cwd=None, statuses=(0,)):
    def run():
        done = subprocess.run([str(word) for word in words], cwd=cwd, capture_output=True, text=True)
        assert done.returncode in statuses and "Traceback" not in done.stderr, done.stdout + done.stderr

    return run


def row(name, seconds, peer="", peer_seconds=None, target=None):
    """One line of a Markdown table."""
    ratio = seconds / peer_seconds if peer_seconds else None
    cells = [name, duration(seconds), f"{peer}: {duration(peer_seconds)}" if peer_seconds else ""]
    cells += [f"{ratio:.2f}×" if ratio else "", f"{target}×{', missed' if ratio > target else ''}" if target else ""]
    print(f"| {' | '.join(cells)} |", flush=True)


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
