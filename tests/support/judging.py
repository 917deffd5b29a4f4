"""What the tests of failures and of cost share: the profile `mine`, and `bundong judge` as a process."""

import signal
import subprocess
import sys
import zlib
from contextlib import contextmanager

import yaml

import bundong
from support.loopback import Loopback, fair, prompt_of

CELLS = 12  # in the workspace `small`


def by_cell(body):
    """A score that depends on the script and the criterion, so that a reply in the wrong row shows."""
    first_ask = prompt_of(body).partition("\n\nYour last reply")[0]
    return fair(body) | {"score": 1 + zlib.crc32(first_ask.encode()) % 5}


def set_profile(workspace, server, **settings):
    usual = {"base_url": server.url, "model": "m", "samples": 1, "concurrency": 4, "poll_seconds": 0.01}
    (workspace / "bundong.yaml").write_text(yaml.safe_dump({"judges": {"mine": usual | settings}}))


def clean_run(workspace, **settings):
    """The run file that a faultless server gives. Its address differs, so no reply of its is reused."""
    with Loopback(by_cell) as server:
        set_profile(workspace, server, **settings)
        path = bundong.run_judge(workspace, judge="mine").path
    scores = path.read_bytes()
    path.unlink()
    path.with_suffix(".json").unlink()
    return scores


def heed_ctrl_c():
    """For a child process: one started from a background job would ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def judge_process(workspace, *more):
    command = [sys.executable, "-m", "bundong", "judge", "--judge", "mine", *more]
    with subprocess.Popen(
        command,
        cwd=workspace,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=heed_ctrl_c,
    ) as process:
        try:
            yield process
        finally:
            process.kill()
