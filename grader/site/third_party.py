"""The editor and the typesetter as a page loads them, and the licences of all the parts."""

import json
import re
from importlib.metadata import Distribution
from pathlib import Path
from typing import Any

from gdlab.text import paragraphs
from grader.site.parts import EDITOR_VERSIONS, KATEX, NPM_VERSIONS, PYODIDE, Parts

LICENCES_FILE = "licences.txt"
LICENCE_NAME = re.compile("LICEN[CS]E|COPYING|NOTICE")
OLDER_FONTS = re.compile(rb',url\([^)]*\.(woff|ttf)\) format\("\w+"\)')  # for browsers that could not run Python
PYODIDE_NOTICE = """Pyodide is here unchanged. Its licence is at https://mozilla.org/MPL/2.0/, and its source at \
https://github.com/pyodide/pyodide.
It holds Python, copyright (c) 2001 Python Software Foundation, all rights reserved, whose licence is at \
https://docs.python.org/3/license.html."""


def module_paths() -> dict[str, str]:
    """The address of each package's module, by the name that a script imports."""
    return {name: f"./{module_file(name)}" for name in [*EDITOR_VERSIONS, KATEX]}


def module_file(package: str) -> str:
    return f"parts/{package.removeprefix('@')}.js"


def part_files(parts: Parts) -> dict[str, bytes]:
    """The site's files under parts/."""
    files = {}
    for name in EDITOR_VERSIONS:
        module = package_record(parts.npm / name)["exports"]["import"]
        files[module_file(name)] = (parts.npm / name / module).read_bytes()

    katex = parts.npm / KATEX / "dist"
    files[module_file(KATEX)] = (katex / "katex.min.js").read_bytes()
    files["parts/katex.css"] = OLDER_FONTS.sub(b"", (katex / "katex.min.css").read_bytes())
    for font in sorted(katex.glob("fonts/*.woff2")):
        files[f"parts/fonts/{font.name}"] = font.read_bytes()
    return files


def package_record(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "package.json").read_bytes())


def licences_text(parts: Parts) -> str:
    """Each part's name and version, and every licence file that came with it."""
    sections = []
    for name in NPM_VERSIONS | EDITOR_VERSIONS:
        record = package_record(parts.npm / name)
        texts = [PYODIDE_NOTICE] if name == PYODIDE else licence_texts(parts.npm / name)
        sections.append(section(f"{name} {record['version']} ({record['license']})", texts))
    for folder in sorted(parts.libraries.glob("*.dist-info")):
        library = Distribution.at(folder)
        sections.append(section(f"{library.name} {library.version}", licence_texts(folder)))
    return paragraphs("This site is made with these parts, each under its own licence.", *sections)


def licence_texts(folder: Path) -> list[str]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and LICENCE_NAME.search(path.name))
    return [path.read_text("utf-8", errors="replace") for path in paths]


def section(title: str, texts: list[str]) -> str:
    return paragraphs(f"{title}\n{'=' * len(title)}", *texts)
