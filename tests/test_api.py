"""The API explains itself."""

import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bundong

FUNCTIONS = [name for name in bundong.__all__ if inspect.isfunction(getattr(bundong, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_lists_each_argument_the_result_and_an_example(name):
    function = getattr(bundong, name)
    signature, doc = inspect.signature(function), inspect.getdoc(function)
    assert all(one.kind is not one.VAR_KEYWORD for one in signature.parameters.values())
    assert re.findall(r"(?m)^    (\w+): ", doc) == list(signature.parameters)
    assert f"bundong.{name}(" in doc.partition("Example:")[2]
    assert ("Returns:" in doc) == (signature.return_annotation is not None)


def test_an_editor_sees_every_name():
    tree = ast.parse(Path(bundong.__file__).read_text(encoding="utf-8"))
    for_editors = next(node for node in tree.body if isinstance(node, ast.If))
    imported = [
        one.name for node in for_editors.body if isinstance(node, ast.ImportFrom) for one in node.names
    ]
    assert sorted(imported) == sorted(bundong.__all__)


def test_the_modules_and_the_version_are_there_after_a_bare_import():
    code = "import bundong; print(bundong.__version__, bundong.analysis.gate, bundong.stats.qwk)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert re.match(r"\d+\.\d+\.\d+ <function gate .* <function qwk", done.stdout), done.stderr


def test_a_misspelt_option_is_refused(small):
    with pytest.raises(TypeError, match="budgte"):
        bundong.probe(small, budgte=1)


def test_one_name_is_one_rater(small):
    assert [path.name for path in bundong.sheets("김철수", small, criteria="dialogue")] == ["김철수.xlsx"]
