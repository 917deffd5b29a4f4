"""Stop a command at each of its writes in turn, and compare a rerun with a clean run."""

import errno
import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest


class Killed(BaseException):
    """No handler of ours catches it."""


FAILURES = {"kill": Killed, "full disk": lambda: OSError(errno.ENOSPC, "No space left on device")}


def state(root):
    """What a person could rely on, without times, and without what is made afresh each time."""
    found = {}
    for path in root.rglob("*"):
        name = path.relative_to(root).as_posix()
        is_scratch = (
            path.suffix in (".lock", ".part")
            or name.startswith(("notebooks", "reports"))
            or "/typed/" in name
        )
        if path.is_file() and not is_scratch:
            text = path.read_text("utf-8") if path.suffix in (".csv", ".txt", ".jsonl", ".html") else ""
            found[name] = re.sub(r"\d{4}-\d\d-\d\d(T[\d:+]+)?|url\(data:[^)]*\)", "", text)
    return found


def survives_any_interruption(root, command, failure, outcome=state, every=1):
    """Each try runs in the same place, since records hold paths."""
    start = shutil.copytree(root, root.with_name("start"))
    command()
    clean = outcome(root)
    for stop_at in count(step=every):
        shutil.rmtree(root)
        shutil.copytree(start, root)
        steps = count()
        with pytest.MonkeyPatch.context() as patch, suppress(Killed, OSError):
            for name in ("replace", "unlink"):
                patch.setattr(Path, name, failing(getattr(Path, name), steps, stop_at, FAILURES[failure]))
            command()
            if next(steps) <= stop_at:
                break
        command()
        assert outcome(root) == clean, f"stopped at write {stop_at}"
    assert stop_at > 1


def failing(step, steps, stop_at, failure):
    def until_it_fails(path, *args, **options):
        is_real = step.__name__ == "replace" or (path.exists() and path.suffix not in (".part", ".lock"))
        if is_real and next(steps) >= stop_at:
            raise failure()
        return step(path, *args, **options)

    return until_it_fails


each_failure = pytest.mark.parametrize("failure", FAILURES)
