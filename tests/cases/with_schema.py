"""Prints each of the case files that the schema, the first argument, finds invalid."""

import json
import sys

import jsonschema
import yaml

with open(sys.argv[1]) as file:
    schema = json.load(file)
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
for path in sys.argv[2:]:
    with open(path, "rb") as file:
        if not all(validator.is_valid(case) for case in yaml.safe_load_all(file)):
            print(path)
