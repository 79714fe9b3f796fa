"""JSON Schemas for an exercise's YAML files, so that an editor can complete and check them."""

import json

import msgspec

from grader.exercise.spec import Hidden, Mistakes, Spec

RECORDS = {"exercise": Spec, "hidden": Hidden, "mistakes": Mistakes}


def schema_text(kind: str) -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(RECORDS[kind])}
    return json.dumps(schema, indent=2) + "\n"
