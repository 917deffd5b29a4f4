"""`bundong.yaml` is the user's own text, so it is edited in place and their comments stay."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from bundong.files import FORMAT, TextLoader, load_yaml, plain_keys, read_text, validate
from bundong.study.migration.change import Change
from bundong.study.settings import FILE_NAME, Settings

DROPPED = "verdict_rule"
KEPT_AS = "bundong.format1.yaml"
_COMMA = re.compile(r"((?>(?:\s|#.*)*)),")


def stored_keys(root: Path) -> dict[str, Any]:
    content = load_yaml(root / FILE_NAME) if (root / FILE_NAME).exists() else {}
    return plain_keys(content) if isinstance(content, dict) else {}


def drop_verdict_rule(root: Path) -> Iterator[Change]:
    path, keys = root / FILE_NAME, stored_keys(root)
    if not path.exists():
        return
    wanted = {key: value for key, value in keys.items() if key != DROPPED}
    # A mistake in the settings is told before anything is changed.
    validate(Settings, wanted if keys else load_yaml(path) or {}, str(path))
    if DROPPED in keys:
        yield _checked(path, _without_rule(read_text(path)), wanted, f"dropped `{DROPPED}`.")


def raise_format(root: Path) -> Iterator[Change]:
    path, keys = root / FILE_NAME, stored_keys(root)
    if keys.get("format") == str(FORMAT):
        return
    text = _with_format(read_text(path) if path.exists() else "")
    said = (
        f"now says `format: {FORMAT}`, which older releases refuse. Verdicts follow the one rule, `qwk`: "
        "to be more cautious, raise `bars.qwk`."
    )
    yield _checked(path, text, keys | {"format": str(FORMAT)}, said)


def _checked(path: Path, edited: str, wanted: dict[str, Any], said: str) -> Change:
    """An edit must change nothing else. Aliases and merges can defeat that, and then the old file is kept."""
    with suppress(yaml.YAMLError):
        if plain_keys(yaml.load(edited, TextLoader) or {}) == wanted:
            return Change(f"{FILE_NAME}: {said}", {path: edited.encode()})
    rewritten = yaml.safe_dump(wanted, allow_unicode=True, sort_keys=False)
    return Change(
        f"{FILE_NAME}: {said} It was written anew; your own text, with its comments, is in {KEPT_AS}.",
        {path.with_name(KEPT_AS): path.read_bytes(), path: rewritten.encode()},
    )


def _pairs(top: Any, name: str) -> list[tuple[Any, Any]]:
    """The nodes of a top-level key and its value, under any spelling."""
    pairs = top.value if isinstance(top, yaml.MappingNode) else []
    return [(key, value) for key, value in pairs if name in plain_keys({str(key.value): value})]


def _without_rule(text: str) -> str:
    top: Any = yaml.compose(text, TextLoader)
    for key, value in reversed(_pairs(top, DROPPED)):
        before = text[: key.start_mark.index]
        after = text[len(text[: value.end_mark.index].rstrip()) :].lstrip(" \t")
        if top.flow_style and (comma := _COMMA.match(after)):
            after = comma[1] + after[comma.end() :].lstrip(" ")
        if after.startswith("\n") and not before.rpartition("\n")[2].strip():  # it had a line to itself
            before, after = before.rstrip(" "), after[1:]
        text = before + after
    return text


def _with_format(text: str) -> str:
    top, line = yaml.compose(text, TextLoader), f"format: {FORMAT}"
    if not isinstance(top, yaml.MappingNode):
        return f"{text.rstrip()}\n{line}\n".lstrip()
    if stated := _pairs(top, "format"):
        _, value = stated[-1]
        return f"{text[: value.start_mark.index]}{FORMAT}{text[value.end_mark.index :]}"
    if top.flow_style:
        at = text.index("{", top.start_mark.index) + 1
        return f"{text[:at]}{line}, {text[at:]}"
    first = top.value[0][0].start_mark
    return f"{text[: first.index]}{line}\n{' ' * first.column}{text[first.index :]}"
