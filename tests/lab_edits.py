"""The lab sheet's own script, and ways to change it."""

from pathlib import Path
from textwrap import indent

LAB = (Path(__file__).parent / "scripts" / "samples" / "lab_sheet.py").read_text(encoding="utf-8")
LOOP = LAB[LAB.index("for i in") : LAB.index("final = ")]
RESULTS = LAB[LAB.index('print("Theta') : LAB.index("plt.plot")]
PLOT = LAB[LAB.index("plt.plot") :]
CURVE = "plt.plot(range(iterations), cost_history)"
RATE = "learning_rate = 0.1"
SCALED = "(X - np.mean(X, axis=0)) / np.std(X, axis=0)"
NO_2 = ("(2 / n)", "(1 / n)")


def changed(*changes):
    """The script, with each `old` in it changed to its `new`."""
    text = LAB
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def in_main(*changes):
    """The changed script inside a main(), where it leaves no variables, and a failing line ends the rest."""
    return f"def main():\n{indent(changed(*changes), '    ')}\nmain()\n"
