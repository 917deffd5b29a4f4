"""Thirty dev scripts and five for practice, with the model `mine` on a loopback server."""

import pytest

from support.bench import COMMENTED, good, set_profile, write_scripts
from support.loopback import Loopback


@pytest.fixture
def bench(tmp_path):
    root = tmp_path / "bench"
    write_scripts(root / "golden/dev", "D", 30)
    write_scripts(root / "golden/practice", "P", 5)
    (root / "rubrics").mkdir()
    (root / "rubrics/v1.0.yaml").write_text(COMMENTED)
    return root


@pytest.fixture
def server(bench):
    with Loopback(good) as running:
        set_profile(bench, running)
        yield running
