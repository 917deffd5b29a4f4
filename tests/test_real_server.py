"""`calibrate` against a real llama.cpp server. A tiny model cannot judge, so this tests the protocol."""

import json
import os
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
import yaml

from bundong.llm.server import Server

BASE_URL = os.environ.get("BUNDONG_TEST_SERVER", "")
pytestmark = pytest.mark.skipif(not BASE_URL, reason="BUNDONG_TEST_SERVER holds no llama.cpp base URL")

SCRIPTS = {
    "S-1": ("ANN: I am sad.\nBOB: I am sad too.\n", 1),
    "S-2": ("ANN: Where is the key?\nBOB: Eat your soup.\n", 3),
    "S-3": ("민수: 우산 어디 뒀어?\n지영: 밥이나 먹자.\n", 2),
}
SAMPLES = 2


def make_workspace(root):
    levels = {1: "Flat.", 2: "Plain.", 3: "Alive."}
    rubric = {"version": "v1.0", "criteria": [{"id": "dialogue", "scale": [1, 3], "levels": levels}]}
    profile = {"like": "llamacpp", "base_url": BASE_URL, "samples": SAMPLES, "output_tokens": 96}
    ratings = [f"{one},dialogue,{rater},{score}\n" for one, (_, score) in SCRIPTS.items() for rater in "ab"]
    files = {f"golden/dev/scripts/{script}.txt": text for script, (text, _) in SCRIPTS.items()} | {
        "golden/dev/ratings.csv": "script_id,criterion,rater,score\n" + "".join(ratings),
        "rubrics/v1.0.yaml": yaml.safe_dump(rubric),
        "bundong.yaml": yaml.safe_dump({"judge": "tiny", "judges": {"tiny": profile}}),
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def stored_replies(root):
    with closing(sqlite3.connect(root / "runs/replies.sqlite")) as store:
        return [json.loads(body) for (body,) in store.execute("SELECT body FROM replies")]


def test_calibrate_and_then_again_without_a_call(tmp_path, cli, monkeypatch):
    make_workspace(tmp_path)
    code, _, err = cli("calibrate", "--workspace", tmp_path)
    assert code == 0, err
    report, run = tmp_path / "reports/v1.0/tiny/report.html", tmp_path / "runs/v1.0/tiny.csv"
    replies, scores, rows = stored_replies(tmp_path), run.read_bytes(), pd.read_csv(run)
    assert report.exists()
    assert len(rows) == len(SCRIPTS) * SAMPLES
    assert len(rows) <= len(replies) <= 2 * len(rows)
    assert all(reply["usage"]["prompt_tokens"] > 100 for reply in replies)
    # The server enforces the schema, so a reply can fail only by its quotes or its length.
    assert set(rows.status) <= {"ok", "misquoted", "truncated"}
    assert list(rows.score.notna()) == list(rows.status == "ok")

    sent = []
    monkeypatch.setattr(Server, "complete", lambda self, body: sent.append(body))
    report.unlink()
    code, _, err = cli("calibrate", "--workspace", tmp_path)
    assert (code, sent) == (0, []), err
    # A call from a notebook's kernel would escape the patch, but not the store.
    assert (stored_replies(tmp_path), run.read_bytes()) == (replies, scores)
    assert report.exists()
