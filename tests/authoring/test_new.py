import json
import re

import jsonschema
import pytest
import yaml
from helpers import ROOT, gdlab
from msgspec.structs import replace

from gdlab.errors import InputError
from gdlab.yamlfile import YamlFile
from grader.authoring.public import public_warnings
from grader.authoring.scaffold import scaffold
from grader.authoring.starter import starter_in_step
from grader.exercise.load import find_exercise


def test_the_scaffold_validates_as_it_is(tmp_path):
    assert gdlab("new", "Week 3", cwd=tmp_path).returncode == 0
    done = gdlab("validate", "Week 3", cwd=tmp_path)
    assert done.returncode == 0 and (tmp_path / "Week 3" / "week_3.py").is_file()


def test_a_folder_with_files_is_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError):
        scaffold(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_copy_is_private_and_public_where_unchanged(tmp_path):
    original = find_exercise("multivariate")
    scaffold(tmp_path, original)
    copy = find_exercise(tmp_path)
    assert (replace(copy.spec, id=""), copy.hidden, copy.mistakes) == (
        original.spec,
        original.hidden,
        original.mistakes,
    )
    assert copy.staff == tmp_path.resolve() / "solution" and starter_in_step(copy)
    assert "is public" in public_warnings(original)[0]
    assert "9 of 9" in public_warnings(copy)[0]

    text = copy.solution.text.replace("plt.plot(", "plt.semilogy(").replace("X @ theta\n", "X @ theta  # new\n")
    copy.solution.path.write_text(text, encoding="utf-8")
    assert "8 of 9" in public_warnings(find_exercise(tmp_path))[0]


def test_each_scaffolded_file_points_at_a_schema_that_accepts_it(draft):
    paths = list(draft.folder.rglob("*.yaml"))
    assert len(paths) == 3
    for path in paths:
        schema = path.parent / path.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        jsonschema.validate(YamlFile(path).value, json.loads(schema.read_text()))


@pytest.mark.parametrize("kind", ["exercise", "hidden", "mistakes"])
def test_the_committed_schema_is_current_and_fits_the_course(kind):
    schema = json.loads((ROOT / "docs" / "schemas" / f"{kind}.json").read_text())
    printed = gdlab("schema", kind).stdout
    assert schema == json.loads(printed), f"Run: gdlab schema {kind} > docs/schemas/{kind}.json"
    validator = jsonschema.Draft202012Validator(schema)
    documents = [
        YamlFile(path).value for top in ("exercises", "solutions") for path in ROOT.glob(f"{top}/*/{kind}.yaml")
    ]
    assert documents and all(map(validator.is_valid, documents))
    assert not validator.is_valid({**documents[0], "misspelt": 1})


def test_each_new_exercise_has_an_id_of_its_own(tmp_path):
    scaffold(tmp_path / "one")
    scaffold(tmp_path / "two", find_exercise("multivariate"))
    scaffold(tmp_path / "three", find_exercise(tmp_path / "two"))
    one, two, three = (find_exercise(tmp_path / name).spec for name in ("one", "two", "three"))
    assert len({one.id, two.id, three.id, ""}) == 4
    assert two.tasks == three.tasks == find_exercise("multivariate").spec.tasks


@pytest.mark.parametrize(
    "style",
    [
        "{{name: lab, {0}, {1}}}",
        "---\n# A comment\n  name: lab\n  {0}\n  {1}\n",
        "name: lab\r\n'id': old  # x\r\n{0}\r\n{1}",
    ],
)
def test_an_id_is_put_into_yaml_of_any_style(draft, tmp_path, style):
    original = yaml.safe_load((draft.folder / "exercise.yaml").read_bytes())
    tasks, cases = original["tasks"], original["cases"]
    text = style.format(f"tasks: {json.dumps(tasks)}", f"cases: {json.dumps(cases)}")
    (draft.folder / "exercise.yaml").write_bytes(text.encode())
    assert gdlab("new", tmp_path / "copy", "--from", draft.folder).returncode == 0
    copied = yaml.safe_load((tmp_path / "copy" / "exercise.yaml").read_bytes())
    assert copied.pop("id") not in ("", "old")
    assert copied == {"name": "lab", "tasks": tasks, "cases": cases}


def test_release_names_the_tasks_that_gdlabs_source_passes(tmp_path):
    def named_tasks(*original):
        folder = tmp_path / f"exercise{len(original)}"
        gdlab("new", folder, *original)
        done = gdlab("release", folder, "--out", folder / "out")
        assert done.returncode == 0
        return re.findall(r"(\w+) \([\w.]+ in gdlab/", done.stdout)

    passed = named_tasks("--from", "multivariate")
    assert passed == ["standardize", "add_bias", "predict", "cost", "gradient", "r2_score"]
    assert named_tasks() == []
