"""Refuses a query parameter or a field of a body that its route does not know: dropped, it might have been a limit."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import get_args, get_origin

from fastapi import params
from fastapi.dependencies.utils import get_flat_params
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel

Path = tuple[str | int, ...]
LONGEST_NAME = 80

ANY_QUERY = {"x-any-query": True}
"""The `openapi_extra` of a page whose query is read by its own script."""


class KnownNames:
    def __init__(self, route: APIRoute) -> None:
        self.any_query = route.openapi_extra == ANY_QUERY
        query = [field for field in get_flat_params(route.dependant) if _is_query(field.field_info)]
        self.query = [field.alias for field in query]
        self.body = route.body_field.field_info.annotation if route.body_field else _NoFields

    def check_query(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.query and not self.any_query:
                raise _refusal(("query", name), "parameter", self.query)

    def check_body(self, body: object) -> None:
        for path in _unknown_paths(self.body, body):
            raise _refusal(("body", *path), "field", list(_known_paths(self.body)))


class _NoFields(BaseModel):
    pass


def _is_query(field_info: object) -> bool:
    """The fields of a model that stands for the whole query are plain pydantic fields."""
    return not isinstance(field_info, params.Path | params.Header | params.Cookie)


@cache
def _fields(annotation: object) -> Mapping[str, object] | None:
    """The type of each field, by wire name, of the models within an annotation. None if it takes any name."""
    models = list(_models(annotation))
    if not models or any(model.model_config.get("extra") == "allow" for model in models):
        return None
    return {field.alias or name: field.annotation for model in models for name, field in model.model_fields.items()}


def _models(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    elif get_origin(annotation) is not dict:
        for argument in get_args(annotation):
            yield from _models(argument)


def _unknown_paths(annotation: object, value: object) -> Iterator[Path]:
    if (fields := _fields(annotation)) is None:
        return
    if isinstance(value, list):
        for place, item in enumerate(value):
            yield from ((place, *path) for path in _unknown_paths(annotation, item))
    elif isinstance(value, dict):
        for name, member in value.items():
            if name in fields:
                yield from ((name, *path) for path in _unknown_paths(fields[name], member))
            else:
                yield (name,)


def _known_paths(annotation: object, depth: int = 3) -> Iterator[str]:
    for name, member in (_fields(annotation) or {}).items() if depth else ():
        yield name
        yield from (f"{name}.{path}" for path in _known_paths(member, depth - 1))


def _refusal(location: Path, kind: str, known: list[str]) -> RequestValidationError:
    name = str(location[-1])[:LONGEST_NAME]
    # By the last part of each path, so that a field in the wrong place finds its right one.
    last_parts = [path.rpartition(".")[2].lower() for path in known]
    nearest = get_close_matches(name.lower(), last_parts, n=1, cutoff=0)
    paths = [path for path, part in zip(known, last_parts, strict=True) if part in nearest]
    advice = f"the nearest known one is {' or '.join(paths)}" if paths else "this route takes none"
    return RequestValidationError([{"loc": (*location[:-1], name), "msg": f"unknown {kind}; {advice}"}])
