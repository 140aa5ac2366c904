"""Checking settings against the schema, with errors that a user can act on."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from mmddp.config.schema import Section
from mmddp.errors import InputError, shown, unknown


def validated[S: Section](schema: type[S], settings: object) -> S:
    """`settings` as an instance of `schema`, or an error that names every bad key and value."""
    try:
        return schema.model_validate(settings)
    except ValidationError as error:
        raise InputError("\n".join(_explain(schema, e) for e in error.errors())) from None


def _explain(schema: Any, error: ErrorDetails) -> str:
    key = ".".join(str(part) for part in error["loc"] if isinstance(part, str))
    if error["type"] == "extra_forbidden":
        sections = [str(part) for part in error["loc"][:-1]]
        for section in sections:
            schema = schema.model_fields[section].annotation
        return str(unknown("key", key, [".".join([*sections, f]) for f in schema.model_fields]))
    if error["type"] == "value_error":
        return f"{key}: {error['ctx']['error']}.".removeprefix(": ")
    if error["type"] == "model_type":
        return f"{key} is {shown(error['input'])}, but is a section. Set {key}.KEY instead."
    return f"{key} is {shown(error['input'])}. {error['msg']}."
