"""Python 3.11.0 to 3.11.4, as in Debian 12, match a possessively repeated group wrongly."""

import re
from pathlib import Path

import bundong

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_patterns_use_an_atomic_group_in_its_place():
    assert POSSESSIVE_GROUP.search("(?:ab)*+") and not POSSESSIVE_GROUP.search("(?>(?:ab)*)")
    sources = Path(bundong.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if POSSESSIVE_GROUP.search(path.read_text("utf-8"))] == []
