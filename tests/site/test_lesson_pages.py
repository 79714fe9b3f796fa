"""Each built-in lesson on a phone, before Python has loaded."""

import pytest

from grader.exercise.load import built_in_names

FAULTY_FORMULAS = """formulas => formulas
    .filter(math => math.querySelector(".katex-error, [mathcolor]") || math.scrollWidth > math.clientWidth + 1)
    .map(math => math.querySelector("annotation")?.textContent ?? math.textContent)"""


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_context(viewport={"width": 375, "height": 700}, service_workers="block").new_page()
    page.route("**/python/**", lambda route: route.abort())
    return page


@pytest.mark.parametrize("name", built_in_names())
def test_katex_typesets_every_formula_and_it_fits(page, site, name):
    page.goto(f"{site}exercise-{name}.html")
    page.locator(".math .katex, .math .katex-error").first.wait_for()
    page.locator("#question").evaluate("question => document.querySelector('#lesson').append(question)")
    page.evaluate("document.fonts.ready")
    assert page.locator(".math:not(:visible)").count() == 0
    assert page.locator(".math").evaluate_all(FAULTY_FORMULAS) == []  # KaTeX gives an unknown command a colour
