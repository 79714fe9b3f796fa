"""A class as Canvas gives it, for a copy of `multivariate` that has a written answer too."""

import base64
import csv
import io
import json
import shutil
import zipfile

from helpers import ROOT
from PIL import Image

CORPUS = sorted((ROOT / "tests/grading/samples/corpus").glob("*/multivariate.py"))
GIVEN_NAMES = ["Nora", "José", "Bram", "Bo", "Ida", "Omar", "Zoë", "Kit", "Uma", "Lev"]
FIRST_ID = 4000
SCRIPT = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"


def write_exercise(folder):
    shutil.copytree(ROOT / "exercises/multivariate", folder)
    shutil.copytree(ROOT / "solutions/multivariate", folder / "solution")
    spec = folder / "exercise.yaml"
    text = spec.read_text("utf-8").replace("\ntasks:\n", "\ntasks:\n  discussion: {manual: true, points: 2}\n")
    spec.write_text(text, "utf-8")


def names_of(number):
    """The surname and the given name. The surnames are in the order of the numbers."""
    letters = "".join("abcdefghij"[int(digit)] for digit in f"{number:04}")
    return f"Q{letters}", GIVEN_NAMES[number % len(GIVEN_NAMES)]


def code_of(number):
    return f"{CORPUS[number % len(CORPUS)].read_text('utf-8')}\nSTUDENT_NUMBER = {number}\n"


def notebook_of(number):
    picture = io.BytesIO()
    Image.linear_gradient("L").resize((240, 90)).save(picture, "PNG")
    outputs = [
        {"output_type": "display_data", "data": {"image/png": base64.b64encode(picture.getvalue()).decode()}},
        {"output_type": "display_data", "data": {"text/html": SCRIPT}},
    ]
    prose = f"## Discussion\n\nA **larger** rate overshoots, as $\\alpha * \\lambda * 2 > 2$. {SCRIPT}"
    cells = [
        {"cell_type": "markdown", "source": prose},
        {"cell_type": "code", "source": "RATE = 0.1", "outputs": outputs},
    ]
    cells.append({"cell_type": "code", "source": code_of(number), "outputs": []})
    return json.dumps({"cells": cells, "nbformat": 4, "nbformat_minor": 4, "metadata": {}})


def write_class(folder, size, late=()):
    """lab/, submissions.zip and gradebook.csv. Every tenth hands in a notebook, and one more student nothing."""
    write_exercise(folder / "lab")
    rows = [["Student", "ID", "Section", "multivariate (55)"], ["    Points Possible", "", "", "26"]]
    with zipfile.ZipFile(folder / "submissions.zip", "w") as download:
        for number in range(size + 1):
            surname, given = names_of(number)
            rows.append([f"{surname}, {given}", FIRST_ID + number, "A", ""])
            start = f"{surname}{given}".lower() + ("_LATE" if number in late else "")
            start += f"_{FIRST_ID + number}_{990000 + number}_multivariate"
            if number < size and number % 10:
                download.writestr(f"{start}.py", code_of(number))
            elif number < size:
                download.writestr(f"{start}.ipynb", notebook_of(number))
    with open(folder / "gradebook.csv", "w", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows(rows)
