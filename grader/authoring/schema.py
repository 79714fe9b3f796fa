"""JSON Schemas for an exercise's YAML files, so that an editor can complete and check them."""

import json

import msgspec

from grader.exercise.spec import Hidden, Mistakes, Spec

RECORDS = {"exercise": Spec, "hidden": Hidden, "mistakes": Mistakes}
DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema_text(kind: str) -> str:
    """The schema of exercise.yaml, hidden.yaml or mistakes.yaml, by the first word of its name."""
    schema = msgspec.json.schema(RECORDS[kind])
    document = {"$schema": DIALECT, **schema}
    return json.dumps(document, indent=2) + "\n"
