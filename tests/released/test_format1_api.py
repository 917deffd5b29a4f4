"""Every name, parameter, field and flag of the first release is still there. New ones may be added."""

import importlib
import inspect
import re
import typing

import pytest
from released_api import members_of, parameters_of, record_returned_by
from released_workspace import API, read_json, run, unpack

import bundong

RELEASED = read_json(API)
NAMES = RELEASED["names"]
OPEN_ENDED = ("var_positional", "var_keyword")


def names_with(key):
    return [name for name, described in NAMES.items() if key in described]


def broken_parameters(released, function):
    """What would stop, or change the meaning of, a call that was written for the release."""
    current = parameters_of(function)
    by_name = {one["name"]: one for one in current}
    for position, old in enumerate(released):
        name, new = old["name"], by_name.get(old["name"])
        if old["kind"] in OPEN_ENDED:
            continue
        if new is None:
            yield f"{name} is gone"
        elif new["kind"] not in (old["kind"], "positional_or_keyword"):
            yield f"{name} became {new['kind']}"
        elif old["kind"] != "keyword_only" and current.index(new) != position:
            yield f"{name} moved"
        elif "default" in old and new.get("default") != old["default"]:
            yield f"the default of {name} was {old['default']}, and is {new.get('default', 'gone')}"
    known = {one["name"] for one in released}
    for new in current:
        if new["name"] not in known and new["kind"] not in OPEN_ENDED and "default" not in new:
            yield f"{new['name']} is new and required"


def broken_members(released, cls):
    """A field may become a property, and a property a field."""
    current = members_of(cls)
    for name in [*released["fields"], *released["properties"]]:
        if name not in [*current["fields"], *current["properties"]]:
            yield f"{name} is gone"
    for name, parameters in released["methods"].items():
        if name not in current["methods"]:
            yield f"{name}() is gone"
        else:
            yield from (f"{name}(): {fault}" for fault in broken_parameters(parameters, getattr(cls, name)))


def resolve(name):
    """As `from module import name` does."""
    module, _, attribute = name.rpartition(".")
    return getattr(__import__(module, fromlist=[attribute]), attribute)


def exists(name):
    try:
        resolve(name)
    except (ImportError, AttributeError):
        return False
    return True


def test_every_name_exists():
    assert [name for name in [*NAMES, *RELEASED["mentioned"]] if not exists(name)] == []


@pytest.mark.parametrize("module", ["bundong", "bundong.analysis", "bundong.stats"])
def test_a_star_import_brings_the_same_names(module):
    released = {name.rpartition(".")[2] for name in NAMES if name.rpartition(".")[0] == module}
    assert released - set(importlib.import_module(module).__all__) == set()


@pytest.mark.parametrize("name", names_with("parameters"))
def test_parameters_keep_their_places_and_defaults(name):
    assert list(broken_parameters(NAMES[name]["parameters"], resolve(name))) == []


@pytest.mark.parametrize("name", names_with("bases"))
def test_classes_keep_their_bases_and_members(name):
    cls = resolve(name)
    assert set(NAMES[name]["bases"]) <= {base.__name__ for base in cls.__mro__}
    assert list(broken_members(NAMES[name], cls)) == []


@pytest.mark.parametrize("name", names_with("returns"))
def test_returned_records_keep_their_members(name):
    record = record_returned_by(resolve(name))
    assert record, "its annotation names no record"
    assert list(broken_members(RELEASED["records"][NAMES[name]["returns"]], record)) == []


@pytest.mark.parametrize("name", names_with("values"))
def test_literals_keep_their_values(name):
    assert set(NAMES[name]["values"]) <= set(typing.get_args(resolve(name)))


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("format1"))


def call_with(name, options, workspace):
    """The unknown rubric ends the call once its keywords are accepted, and before any work."""
    first = {"bundong.review": [workspace / "inbox"], "bundong.verify": [workspace / "answers.jsonl"]}
    resolve(name)(*first.get(name, []), workspace=workspace, rubric="v404", **options)


@pytest.mark.parametrize("name", names_with("options"))
def test_options_are_accepted_with_the_same_defaults(name, workspace):
    idle = NAMES[name]["options_without_effect"]
    options = {key: default for key, default in NAMES[name]["options"].items() if key not in idle}
    with pytest.raises(bundong.InputError, match="v404"):
        call_with(name, options, workspace)
    declared = inspect.signature(resolve(name)).parameters
    assert [key for key in options if key in declared and declared[key].default != options[key]] == []


@pytest.mark.parametrize(
    "name", [one for one in names_with("options") if NAMES[one]["options_without_effect"]]
)
def test_options_that_had_no_effect_are_still_accepted(name, workspace):
    options = {key: NAMES[name]["options"][key] for key in NAMES[name]["options_without_effect"]}
    with pytest.raises(bundong.InputError, match="v404"):
        call_with(name, options, workspace)


@pytest.mark.parametrize("line", RELEASED["commands"])
def test_commands_keep_their_arguments_and_flags(line):
    released = RELEASED["commands"][line]
    flags = [f"{flag}=1" if shape["takes_value"] else flag for flag, shape in released["flags"].items()]
    # Flags are parsed before --help is obeyed, so an unknown one exits 2 and nothing is run.
    result = run(*line.split()[1:], "--help", *flags)
    assert result.code == 0, result.err
    plain = re.sub(r"\x1b\[[\d;]*m", "", result.out).lower()
    usage = re.search(r"\[options\](.*)", plain)[1]
    names = [one["name"] for one in released["arguments"]]
    assert re.findall(r"\w+", usage)[: len(names)] == names


def test_an_unknown_flag_is_refused_even_with_help():
    assert run("judge", "--help", "--no-such-flag").code == 2
