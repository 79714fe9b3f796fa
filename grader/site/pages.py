"""The site's pages, and the files that they load."""

import base64
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gdlab.playground import element_files, element_html
from gdlab.text import counted
from grader.exercise.load import Exercise
from grader.site.exercise_page import ExercisePage, exercise_page
from grader.site.offline import site_version, worker_file
from grader.site.parts import Parts
from grader.site.third_party import LICENCES_FILE, licences_text, module_paths, part_files
from grader.student.wheel import files_under

TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Site:
    """What the templates show."""

    exercises: list[ExercisePage]
    is_built_in: bool
    playground_html: str
    modules: dict[str, str]  # what a script imports -> its address


def page_files(exercises: list[Exercise], parts: Parts, python_files: dict[str, bytes]) -> dict[str, bytes]:
    """All of the site's files but Python's, which count towards its version."""
    own_files = app_files()
    site = Site(
        exercises=[exercise_page(exercise) for exercise in exercises],
        is_built_in=all(exercise.built_in for exercise in exercises),
        playground_html=element_html("", None, whole_page=True),
        modules=module_paths() | {f"./{name}": f"./{name}" for name in own_files if name.endswith(".js")},
    )
    files = own_files | part_files(parts) | {LICENCES_FILE: licences_text(parts).encode()}
    for page in site.exercises:
        files |= page.files

    # The pages name the version, so it is taken from a draft of them that does not.
    version = site_version(python_files | files | html_files(site, version=""))
    files |= html_files(site, version)
    return files | worker_file(python_files | files, version)


def app_files() -> dict[str, bytes]:
    """Our own JavaScript and CSS."""
    files = files_under(Path(__file__).parent, "app")
    return files | {f"playground/{name}": content for name, content in element_files().items()}


def html_files(site: Site, version: str) -> dict[str, bytes]:
    jinja = environment(site, version)
    pages = {name: jinja.get_template(name).render() for name in ("index.html", "playground.html")}
    for page in site.exercises:
        pages[page.address] = jinja.get_template("exercise.html").render(page=page)
    return {name: html.encode() for name, html in pages.items()}


def environment(site: Site, version: str) -> Environment:
    """Whatever a template shows is escaped, unless that is marked as safe."""

    def versioned(address: str) -> str:
        return f"{address}?site={version}"

    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(versioned=versioned, counted=counted, script_hash=script_hash)
    imports = {name: versioned(address) for name, address in site.modules.items()}
    jinja.globals.update(
        site=site,
        import_map=json.dumps({"imports": imports}),
        guard=(TEMPLATES / "guard.js").read_text("utf-8"),
        licences=LICENCES_FILE,
    )
    return jinja


def script_hash(script: str) -> str:
    """How a Content-Security-Policy names a script that is written in the page."""
    sha256 = hashlib.sha256(script.encode()).digest()
    return f"sha256-{base64.b64encode(sha256).decode()}"
