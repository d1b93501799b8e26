"""The means by which one set of classes serves both generations of the extension API.

A public class has the second generation's shape. Where the first differs, a subclass has that
shape, so `isinstance` holds for both, and the public constructor picks by the keywords given.
"""

from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import cache
from typing import Any, ClassVar, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, model_validator


class Generation(IntEnum):
    """FIRST is the API of the Python Tau 0.1, SECOND that of 0.2 and later."""

    FIRST = 1
    SECOND = 2


def _camel_case(name: str) -> str:
    head, *rest = name.split("_")
    return head + "".join(part[:1].upper() + part[1:] for part in rest)


_first_shapes: dict[type, type["FirstShape"]] = {}


def _shape_for(cls: type, fields: object) -> type["FirstShape"] | None:
    shape = _first_shapes.get(cls)
    if shape and isinstance(fields, Mapping) and not shape.telltales.isdisjoint(fields):
        return shape
    return None


class WireModel(BaseModel):
    """Rejects unknown fields, reads snake_case or camelCase, and dumps camelCase."""

    model_config = ConfigDict(
        extra="forbid",
        alias_generator=_camel_case,
        validate_by_name=True,
        serialize_by_alias=True,
        # Most extensions touch few of these classes, and each costs start-up time to build.
        defer_build=True,
    )


class DualModel(WireModel):
    """A model that becomes its first-generation subclass when given that one's fields."""

    def __new__(cls, **fields: Any) -> Self:
        return cast(Self, object.__new__(_shape_for(cls, fields) or cls))

    @model_validator(mode="wrap")
    @classmethod
    def _pick_shape(cls, fields: Any, validate: Callable[[Any], Any]) -> Any:
        shape = _shape_for(cls, fields)
        return shape.model_validate(fields) if shape else validate(fields)


class FirstShape(WireModel):
    """Marks a first-generation subclass, and makes it dump snake_case at every depth."""

    # The fields that the second generation lacks.
    telltales: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        public = cls.__bases__[-1]
        cls.__name__ = public.__name__
        if cls.telltales:
            _first_shapes[public] = cls

    def model_dump(self, **options: Any) -> dict[str, Any]:
        return super().model_dump(**{**options, "by_alias": False})

    def model_dump_json(self, **options: Any) -> str:
        return super().model_dump_json(**{**options, "by_alias": False})


Model = TypeVar("Model", bound=WireModel)


@cache
def _snake_case_subclass(cls: type) -> type:
    return type(cls.__name__, (FirstShape, cls), {"__module__": cls.__module__})


def shaped(cls: type[Model], generation: Generation) -> type[Model]:
    """For a class with the same fields in both generations: the one that dumps as expected."""
    return cls if generation is Generation.SECOND else cast(type[Model], _snake_case_subclass(cls))
