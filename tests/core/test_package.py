"""What `import gdlab` gives, and what it leaves unloaded."""

import subprocess
import sys

import gdlab


def printed_by(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_every_listed_name_exists():
    assert {"fit", "load", "traced", "derive"} <= set(gdlab.__all__)
    assert all(callable(getattr(gdlab, name)) for name in gdlab.__all__)


def test_importing_loads_nothing_heavy():
    assert printed_by("import sys, gdlab; print('numpy' in sys.modules)") == "False"


def test_a_trace_and_a_step_display_with_no_other_import():
    code = "import gdlab; t = gdlab.run_lab('three-houses'); print('<' in t._repr_html_(), '<' in t[0]._repr_html_())"
    assert printed_by(code) == "True True"
