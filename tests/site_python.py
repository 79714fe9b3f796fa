"""The site's Python, asked as a page asks it, in either browser."""

import json
from functools import partial

ASK = """async ([address, request, values]) => {
  const { ask } = await import(`${address}app/python.js`);
  return JSON.stringify(await ask(request, JSON.parse(values)));
}"""


class SitePython:
    """Each method is a request. `evaluate` calls a function of JavaScript's, in a page of the site's."""

    def __init__(self, address, evaluate):
        self.address = address
        self.evaluate = evaluate

    def ask(self, request, **values):
        return json.loads(self.evaluate(ASK, [self.address, request, json.dumps(values)]))

    def check(self, exercise, code):
        return self.ask("check", exercise=exercise, code=code)

    def run(self, exercise, code):
        return self.ask("run", exercise=exercise, code=code)


def in_chromium(page, address):
    page.goto(f"{address}app/python.js")  # shown as text, so nothing else starts
    return SitePython(address, page.evaluate)


def in_firefox(firefox, address):
    firefox.get(f"{address}app/python.js")
    # Selenium gives each script modules of its own, and so would start a new Python each time. The page's are kept.
    return SitePython(address, partial(firefox.execute_script, "return window.eval(arguments[0])(arguments[1])"))


def statuses(reply):
    return {task["name"]: task["status"] for task in reply["tasks"]}


def underlined(code, span):
    """The text that the editor would underline."""
    line = code.split("\n")[span["line"] - 1].encode("utf-16-le")
    return line[2 * span["start"] : 2 * span["end"]].decode("utf-16-le")
