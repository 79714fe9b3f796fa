"""An exercise's page in a browser, as a learner uses it."""

from contextlib import contextmanager
from pathlib import Path

LONGEST_WAIT_MS = 120_000  # Python is slow to load on a busy machine

SPEC = """\
name: double
title: {title}
files: {files}
tasks:
  double: {{args: [x], hints: [{hint}]}}
  essay: {{manual: true, points: 2}}
cases:
  two: {{inputs: {{x: 2.5}}}}
  seven: {{inputs: {{x: 7.0}}}}
"""
SOLUTION = """\
def double(x):
    # BEGIN SOLUTION: double it
    return 2 * x
    # END SOLUTION
"""
STARTER = """\
def double(x):
    # TODO: double it
    raise NotImplementedError
"""


def own_exercise(folder, title="Twice", hint="Multiply.", files=None):
    """An instructor's smallest exercise. It has no README."""
    files = files or {}
    (folder / "solution").mkdir(parents=True, exist_ok=True)
    (folder / "exercise.yaml").write_text(SPEC.format(title=title, hint=hint, files=list(files)), "utf-8")
    (folder / "solution" / "double.py").write_text(SOLUTION, "utf-8")
    (folder / "double.py").write_text(STARTER, "utf-8")
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


@contextmanager
def profile(browser, with_python=True, **options):
    """A browser's tabs, with storage of their own. No script of theirs may fail."""
    if not with_python:
        options["service_workers"] = "block"
    with browser.new_context(**options) as context:
        context.set_default_timeout(LONGEST_WAIT_MS)
        if not with_python:
            context.route("**/app/worker.js*", lambda route: route.fulfill(content_type="text/javascript", body=""))
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context
        assert errors == []


class Screen:
    def __init__(self, context, site, exercise="first_steps"):
        self.page = context.new_page()
        self.page.goto(f"{site}exercise-{exercise}.html")
        self.wait_for(".cm-content")

    def wait_for(self, selector, text=None):
        self.page.locator(selector, has_text=text).first.wait_for()

    def text_of(self, selector):
        return self.page.inner_text(selector)

    def reload(self):
        self.page.reload()
        self.wait_for(".cm-content")

    @property
    def code(self):
        """All that the editor holds. Only the lines in sight are in the page."""
        return self.page.evaluate(
            """async () => {
                const { EditorView } = await import("@codemirror/view");
                return EditorView.findFromDOM(document.querySelector(".cm-editor")).state.doc.toString();
            }"""
        )

    def write(self, code):
        """Type this in place of the code."""
        self.page.focus(".cm-content")
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def append(self, text):
        self.page.focus(".cm-content")
        self.page.keyboard.press("ControlOrMeta+End")
        self.page.keyboard.type(text)

    def click(self, label):
        self.page.get_by_role("button", name=label, exact=True).first.click()

    def ask(self, label):
        """Press Run, Check or Hint, and return the report."""
        self.click(label)
        return self.report()

    def report(self):
        self.page.locator("#stop").wait_for(state="hidden")
        return self.text_of("#report")

    def download(self, folder):
        with self.page.expect_download() as download:
            self.click("Download")
        path = Path(folder, download.value.suggested_filename)
        download.value.save_as(path)
        return path

    def load(self, path, content):
        """Load a file, and return what the page says of it."""
        path.write_bytes(content)
        with self.page.expect_file_chooser() as chooser:
            self.click("Load a file")
        chooser.value.set_files(path)
        notice = self.page.locator("#work-notices .notice", has_text=path.name)
        return notice.inner_text()

    def earlier_versions(self):
        self.click("Earlier versions")
        versions = self.page.locator("#earlier-list pre").all_text_contents()
        self.click("Close")
        return versions
