"""Reading functions and classes as plain data, the same way for the release and for later versions."""

import inspect
import typing
from functools import cached_property


def parameters_of(function):
    found = []
    for one in inspect.signature(function).parameters.values():
        default = {} if one.default is one.empty else {"default": repr(one.default)}
        found.append({"name": one.name, "kind": one.kind.name.lower()} | default)
    return found


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] == "bundong"


def record_returned_by(function):
    """The class of ours that a function returns, alone or inside a container; else None."""
    returned = typing.get_type_hints(function).get("return")
    candidates = [returned, *typing.get_args(returned)]
    return next((one for one in candidates if inspect.isclass(one) and is_ours(one)), None)


def members_of(cls):
    """Public fields, properties and methods, without those inherited from other packages."""
    fields, attributes = {}, {}
    for base in filter(is_ours, reversed(cls.__mro__)):
        fields |= inspect.get_annotations(base)
        attributes |= vars(base)
    members = {
        "fields": [name for name in fields if not name.startswith("_")],
        "properties": [],
        "methods": {},
    }
    for name, value in attributes.items():
        if name.startswith("_") or name in fields:
            continue
        if isinstance(value, property | cached_property):
            members["properties"].append(name)
        elif callable(getattr(cls, name)):
            members["methods"][name] = parameters_of(getattr(cls, name))
        else:
            members["fields"].append(name)
    return members
