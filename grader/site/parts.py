"""What a site takes from npm and pip. Each part has a fixed version, and is fetched once into the user's cache."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from gdlab.errors import InputError

PYODIDE = "pyodide"
KATEX = "katex"
NPM_VERSIONS = {PYODIDE: "314.0.8", KATEX: "0.19.6"}

# The editor is many small packages. Each is one module, which a browser imports as it is.
EDITOR_VERSIONS = {
    "@codemirror/autocomplete": "6.20.4",
    "@codemirror/commands": "6.11.2",
    "@codemirror/lang-python": "6.2.1",
    "@codemirror/language": "6.13.1",
    "@codemirror/state": "6.7.6",
    "@codemirror/streamparser": "6.0.0",
    "@codemirror/view": "6.44.5",
    "@lezer/common": "1.5.7",
    "@lezer/highlight": "1.2.5",
    "@lezer/lr": "1.4.14",
    "@lezer/python": "1.1.21",
    "@marijn/find-cluster-break": "1.0.4",
    "crelt": "1.0.7",
    "style-mod": "4.1.5",
    "w3c-keyname": "2.2.8",
}

PYTHON_VERSION = "3.14"  # Pyodide's
WHEELS = {
    "pyemscripten_2026_0_wasm32": [
        "charset-normalizer==3.5.3",
        "contourpy==1.4.0",
        "lazy-loader==0.6",
        "mpmath==1.3.0",
        "msgspec==0.23.0",
        "numpy==2.6.0",
        "packaging==26.4",
        "sympy==1.14.0",
        "xxhash==4.1.0",
    ],
    "manylinux2014_x86_64": ["pyyaml==6.0.3"],  # it has no wheel for a browser, and works without its C part
}

GET_NPM = "It comes with Node.js: install version 18 or later from nodejs.org or your package manager, and try again."


@dataclass(frozen=True)
class Parts:
    """Where the fetched parts are."""

    npm: Path  # a folder for each package
    libraries: Path  # the same for Python's


def fetched_parts(tell: Callable[[str], None]) -> Parts:
    """`tell` is given a line before each wait."""

    def fetch_npm(folder: Path) -> None:
        tell("Fetching Python for the browser, the editor and the typesetter, with npm. This is done once.")
        npm = shutil.which("npm")
        if npm is None:
            raise InputError("Building a site needs npm, which is not on PATH.", GET_NPM)
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error"]
        run_fetcher("npm", [npm, "install", "--prefix", str(folder), *options, *packages])

    def fetch_wheels(folder: Path) -> None:
        tell("Fetching NumPy and SymPy for the browser, with pip. This is done once.")
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:"]
        pip += ["--target", str(folder), "--python-version", PYTHON_VERSION]
        pip += ["--ignore-requires-python"]  # or pip holds them to the Python that it runs on
        for platform, wheels in WHEELS.items():
            run_fetcher("pip", [*pip, "--platform", platform, *wheels])

    packages = [f"{name}@{version}" for name, version in (NPM_VERSIONS | EDITOR_VERSIONS).items()]
    npm_folder = cached("npm", repr(packages).encode(), fetch_npm)
    return Parts(npm_folder / "node_modules", cached("wheels", repr(WHEELS).encode(), fetch_wheels))


def cached(name: str, recipe: bytes, fill: Callable[[Path], None]) -> Path:
    """The cache's folder for this recipe. It appears whole or not at all, so a fetch may be interrupted."""
    folder = user_cache_path("gdlab") / "site" / f"{name}-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        fill(draft)
        if not folder.is_dir():  # another build may have been quicker
            draft.rename(folder)
    return folder


def run_fetcher(name: str, command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL)
    if done.returncode:
        last_lines = "\n".join(done.stderr.strip().splitlines()[-5:])
        raise InputError(
            f"{name} could not fetch the site's parts:\n{last_lines}",
            f"Check that {name} works here and can reach its packages, and try again.",
        )
