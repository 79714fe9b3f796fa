import json

import jsonschema
import pytest
from helpers import ROOT, gdlab

from gdlab.errors import InputError
from gdlab.yamlfile import YamlFile
from grader.authoring.public import public_warning
from grader.authoring.scaffold import scaffold
from grader.authoring.schema import RECORDS, schema_text
from grader.authoring.starter import starter_in_step
from grader.exercise import find_exercise


def test_the_scaffold_validates_as_it_is(tmp_path):
    assert gdlab("new", "Week 3", cwd=tmp_path).returncode == 0
    done = gdlab("validate", "Week 3", cwd=tmp_path)
    assert done.returncode == 0 and "week_3 is valid" in done.stdout


def test_a_folder_with_files_is_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="already has files"):
        scaffold(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_copy_is_private_and_public_where_unchanged(tmp_path):
    original = find_exercise("multivariate")
    scaffold(tmp_path, original)
    copy = find_exercise(tmp_path)
    assert (copy.spec, copy.hidden, copy.mistakes) == (original.spec, original.hidden, original.mistakes)
    assert copy.staff == tmp_path.resolve() / "solution" and starter_in_step(copy)
    assert "is public" in public_warning(original)
    assert "9 of 9 marked answers" in public_warning(copy)

    text = copy.solution.text.replace("plt.plot(", "plt.semilogy(").replace("X @ theta\n", "X @ theta  # new\n")
    copy.solution.path.write_text(text, encoding="utf-8")
    assert "8 of 9 marked answers" in public_warning(find_exercise(tmp_path))


def test_each_scaffolded_file_points_at_a_schema_that_accepts_it(draft):
    paths = list(draft.folder.rglob("*.yaml"))
    assert len(paths) == 3
    for path in paths:
        schema = path.parent / path.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        jsonschema.validate(YamlFile(path).value, json.loads(schema.read_text()))


@pytest.mark.parametrize("kind", RECORDS)
def test_the_committed_schema_is_current_and_fits_the_course(kind):
    schema = json.loads((ROOT / "docs" / "schemas" / f"{kind}.json").read_text())
    assert schema == json.loads(schema_text(kind)), f"Run: gdlab schema {kind} > docs/schemas/{kind}.json"
    validator = jsonschema.Draft202012Validator(schema)
    documents = [
        YamlFile(path).value for top in ("exercises", "solutions") for path in ROOT.glob(f"{top}/*/{kind}.yaml")
    ]
    assert documents and all(map(validator.is_valid, documents))
    assert not validator.is_valid({**documents[0], "misspelt": 1})
