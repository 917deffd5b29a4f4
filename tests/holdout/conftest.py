"""A workspace at each step from a pool to a sealed holdout."""

import pytest

import bundong
from bundong.holdout.checking import KEY_VARIABLE
from support.pools import fill_pool, write
from support.small import SMALL_RUBRIC


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.delenv(KEY_VARIABLE, raising=False)


@pytest.fixture
def key(tmp_path):
    return tmp_path / "keys/theatre.key"


@pytest.fixture
def unkeyed(tmp_path):
    root = bundong.init(tmp_path / "theatre")
    write(root / "rubrics/v1.0.yaml", SMALL_RUBRIC)
    fill_pool(root)
    return root


@pytest.fixture
def pooled(unkeyed, key):
    bundong.keygen(unkeyed, key)
    return unkeyed


@pytest.fixture
def sealed(pooled, key, monkeypatch):
    """With the key at hand, as in notebook 06's kernel, and a baseline run."""
    bundong.seal_pool(pooled)
    bundong.run_judge(pooled, judge="baseline")
    monkeypatch.setenv(KEY_VARIABLE, key.read_text())
    return pooled
