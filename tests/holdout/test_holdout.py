"""Keys, sealing and the final check. Only the tests that call `final-check` start a kernel."""

import base64
import json
import logging
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import pytest
import yaml

import bundong
from bundong import CheckFailed, InputError
from bundong.data.locking import DEMO_RECIPIENT, new_key
from bundong.holdout import sealing
from bundong.holdout.final_check import KEY_VARIABLE
from bundong.holdout.opening import Key
from bundong.holdout.splitting import holdout_ids
from bundong.workspace.layout import SHIPPED, open_workspace
from support.loopback import Loopback, error, fair, script_of
from support.small import SMALL_RUBRIC

MARKER = "보랏빛고래ZQX7"
IDS = [f"P-{n}" for n in range(1, 31)]
GENRES = dict(zip(IDS, ["comedy"] * 15 + ["realism"] * 9 + ["absurd"] * 6, strict=True))
CRITERIA = ("dialogue", "structure")


def level(script):
    return int(script.split("-")[1]) % 5 + 1


def text_of(script):
    return f"민수: {script}번 상자는 어디 뒀어?\n" + "지영: 그 얘기는 그만해.\n" * level(script)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def append(path, text):
    write(path, path.read_text("utf-8") + text)


def fill_pool(root, ids=IDS):
    pool = root / "golden/pool"
    for script in ids:
        write(pool / f"scripts/{script}.txt", text_of(script))
    write(
        pool / "scripts.csv", "script_id,genre\n" + "".join(f"{s},{GENRES.get(s, 'comedy')}\n" for s in ids)
    )
    rows = [f"{s},{c},{r},{level(s)},why {s}.\n" for s in ids for c in CRITERIA for r in ("kim", "lee")]
    write(pool / "ratings.csv", "script_id,criterion,rater,score,rationale\n" + "".join(rows))


def scores(path, ids, score=level):
    rows = [f"{s},{c},{score(s)}\n" for s in ids for c in CRITERIA]
    return write(path, "script_id,criterion,score\n" + "".join(rows))


def drawn(root, seed=0):
    return holdout_ids(open_workspace(root).pool, 10, seed)


def held(root):
    return sorted(set(IDS) - set(open_workspace(root).dev.ids))


def ledger(root, event="look"):
    return open_workspace(root).holdout.ledger(event)


def contents(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"
    }


def holding(text, *folders):
    forms = [text.encode(), json.dumps(text)[1:-1].encode(), text.encode("utf-16-le")]
    forms.append(forms[1].replace(b"\\", b"\\\\"))  # JSON inside JSON, as in a stored reply
    files = [item for folder in folders for item in contents(folder).items()]
    return [path for path, data in files if any(form in data for form in forms)]


def second_version(root, old="Nothing happens.", new="Nothing at all happens."):
    write(root / "rubrics/v1.1.yaml", SMALL_RUBRIC.replace("v1.0", "v1.1").replace(old, new))
    bundong.run_judge(root, "v1.1", "baseline")


def honest(body):
    return fair(body) | {"score": level(re.search(r"P-\d+", script_of(body))[0])}


def use_model(root, server, **settings):
    profile = {"base_url": server.url, "model": "m", "samples": 1, "concurrency": 1} | settings
    write(root / "bundong.yaml", yaml.safe_dump({"judge": "mine", "judges": {"mine": profile}}))
    bundong.run_judge(root)
    server.requests.clear()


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


@pytest.fixture
def server():
    with Loopback(honest) as running:
        yield running


def test_the_key_is_private_outside_the_workspace_and_never_replaced(unkeyed, tmp_path):
    with pytest.raises(InputError, match="inside the workspace"):
        bundong.keygen(unkeyed, unkeyed / "golden/my.key")
    with pytest.raises(InputError, match="exists already"):
        bundong.keygen(unkeyed, write(tmp_path / "taken.key", "mine"))
    path = bundong.keygen(unkeyed)
    assert path.is_relative_to(tmp_path / "config") and path.stat().st_mode & 0o077 == 0
    assert not holding("AGE-SECRET-KEY", unkeyed)
    with pytest.raises(InputError, match="exists"):
        bundong.keygen(unkeyed)


def test_a_backup_key_opens_the_holdout_and_a_strangers_does_not(unkeyed, key, tmp_path, monkeypatch):
    backup, stranger = tmp_path / "backup.key", tmp_path / "stranger.key"
    new_key(stranger)
    with pytest.raises(InputError, match="not an age public key") as refusal:
        bundong.keygen(unkeyed, key, [stranger.read_text().split()[-1]])
    assert "SECRET" not in str(refusal.value)
    bundong.keygen(unkeyed, key, [new_key(backup)]).unlink()
    bundong.seal_pool(unkeyed)
    bundong.run_judge(unkeyed, judge="baseline")
    for secret, message in ((stranger.read_text(), "does not open"), ("hello", "not an age secret key")):
        monkeypatch.setenv(KEY_VARIABLE, secret)
        with pytest.raises(InputError, match=message):
            bundong.check_holdout(unkeyed)
    assert not ledger(unkeyed)
    monkeypatch.setenv(KEY_VARIABLE, backup.read_text())
    assert set(bundong.check_holdout(unkeyed).gaps.n) == {10}


def test_the_split_keeps_each_genres_share_and_follows_the_seed(pooled):
    draws = [drawn(pooled, seed) for seed in range(4)]
    assert len(set(map(tuple, draws))) == 4
    for draw in draws:
        assert Counter(map(GENRES.get, draw)) == {"comedy": 5, "realism": 3, "absurd": 2}
    done = bundong.seal_pool(pooled, seed=3)
    assert (done.dev, done.holdout, held(pooled)) == (20, 10, draws[3])
    assert not contents(pooled / "golden/pool")


def test_a_script_that_supplies_an_anchor_stays_in_dev(pooled):
    source = drawn(pooled)[0]
    anchor = json.dumps(text_of(source).split("\n")[0], ensure_ascii=False)
    write(pooled / "rubrics/v1.0.yaml", SMALL_RUBRIC.replace("I am sad because you left.", anchor))
    assert bundong.seal_pool(pooled).holdout == 10 and source not in held(pooled)


def test_seal_lists_the_plain_copies_and_no_run_on_dev_alone(pooled, cli):
    script = drawn(pooled)[0]
    copies = [write(pooled / "sheets/v1.0/kim.xlsx", ""), write(pooled / "golden/pool/notes.txt", "")]
    copies.append(scores(pooled / "runs/v1.0/early.csv", [script]))
    scores(pooled / "runs/v1.0/other.csv", [f"{script}00"])
    result = cli("seal", "--workspace", pooled, "--json")
    assert json.loads(result.out)["plain_copies"] == sorted(map(str, copies))


def test_seal_names_every_problem_and_writes_nothing(pooled):
    write(pooled / "golden/dev/scripts/P-1.txt", "다른 대본")
    write(pooled / "golden/dev/scripts/D-1.txt", text_of("P-2").replace("\n", "\r\n\r\n"))
    write(pooled / "golden/pool/scripts/P-3.txt", text_of("P-4"))
    write(pooled / "golden/pool/scripts/P-5.txt", "\n")
    append(pooled / "golden/pool/scripts.csv", "P-31,comedy\n")
    before = contents(pooled)
    with pytest.raises(InputError) as refusal:
        bundong.seal_pool(pooled)
    for problem in (
        "P-1 is in dev already",
        "P-2 is in dev already, as D-1",
        "P-4 is the same text as P-3",
        "P-5 has no text",
        "P-31 has no rating",
    ):
        assert problem in str(refusal.value)
    assert contents(pooled) == before


@pytest.mark.parametrize("step", ["write_sealed", "write_json", "write_file", "write_ratings", "clearing"])
def test_an_interrupted_seal_loses_nothing_and_is_finished(pooled, key, monkeypatch, step):
    expected, before, unlink = drawn(pooled), contents(pooled / "golden/pool"), Path.unlink

    def crash(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        if step == "clearing":
            patch.setattr(Path, "unlink", lambda p, **k: crash() if p.name == "P-2.txt" else unlink(p, **k))
        else:
            patch.setattr(sealing, step, crash)
        bundong.seal_pool(pooled)
    assert step == "clearing" or contents(pooled / "golden/pool") == before
    done = bundong.seal_pool(pooled, seed=0 if step in ("write_sealed", "write_json") else 9)
    inside, dev = Key(key.read_text()).open(done.path), open_workspace(pooled).dev
    assert sorted(inside["texts"]) == expected and not contents(pooled / "golden/pool")
    assert inside["texts"] | dev.texts == {script: text_of(script) for script in IDS}
    assert (len(dev.ratings), len(inside["ratings"])) == (80, 40)


def test_sealing_a_restored_pool_keeps_later_ratings(sealed):
    script = open_workspace(sealed).dev.ids[0]
    append(sealed / "golden/dev/ratings.csv", f"{script},dialogue,park,3,,,v1.0\n")
    before = contents(sealed / "golden")
    fill_pool(sealed)
    bundong.seal_pool(sealed)
    assert contents(sealed / "golden") == before


def test_a_sealed_set_is_never_overwritten(sealed):
    first = (sealed / "golden/holdout/main.age").read_bytes()
    fill_pool(sealed, ["Q-1", "Q-2", "Q-3"])
    for name in ("", "Main"):
        with pytest.raises(InputError, match="sealed or frozen already"):
            bundong.seal_pool(sealed, script_set=name)
    (sealed / "golden/holdout/main.json").unlink()
    bundong.seal_pool(sealed)
    assert first in contents(sealed / "golden/holdout").values()


@pytest.mark.skipif(not shutil.which("age"), reason="the age tool is not installed")
def test_the_age_tool_recovers_the_original_files(pooled, key):
    before = {path.name: data for path, data in contents(pooled / "golden/pool").items()}
    plain = subprocess.check_output(["age", "-d", "-i", key, bundong.seal_pool(pooled).path])
    files = {name: base64.b64decode(data) for name, data in json.loads(plain)["files"].items()}
    assert len(files) == 12 and files.items() <= before.items()


def test_a_marker_in_the_holdout_is_found_nowhere(pooled, key, server, cli, tmp_path, monkeypatch):
    private = tmp_path / "private"
    private.mkdir()
    for variable in ("TMPDIR", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(variable, str(private))
    monkeypatch.setattr(tempfile, "tempdir", None)
    script, ratings = drawn(pooled)[4], pooled / "golden/pool/ratings.csv"
    append(pooled / f"golden/pool/scripts/{script}.txt", f"민수: {MARKER}\n")
    write(ratings, ratings.read_text().replace(f"why {script}.", MARKER))
    assert len(holding(MARKER, pooled)) == 2
    bundong.seal_pool(pooled)
    bundong.freeze(pooled)
    use_model(pooled, server)
    bundong.write_report(bundong.load_study(pooled), pooled)
    monkeypatch.setenv("OPENAI_LOG", "debug")

    def quoting(body):
        return honest(body) | ({"quotes": [MARKER], "reasoning": MARKER} if MARKER in script_of(body) else {})

    def check():
        result = cli("final-check", "--workspace", pooled, "--key", key)
        for secret in (MARKER, key.read_text().split()[-1], text_of(script)[:20]):
            assert not holding(secret, pooled, private) and secret not in result.out + result.err
        return result

    # The marked script's first criterion is answered, and its second fails.
    server.reply = lambda body: quoting(body) if len(server.requests) < 10 else error(404, f"no {MARKER}")
    failed = check()
    assert MARKER in server.requests[-2].prompt and MARKER in server.requests[-1].prompt
    assert failed.code == 2 and "resumes" in failed.err
    assert "so far: 1" in (pooled / "reports/v1.0/mine/report.html").read_text()
    (pooled / "reports/v1.0/mine/report.html").unlink()  # searched already, and slow to draw again
    server.reply = quoting
    assert check().code == 0
    assert len(server.requests) == 21 and len(ledger(pooled)) == 1
    replies = [Key(key.read_text()).open(path) for path in pooled.glob("golden/holdout/replies/*/*.age")]
    assert sum(MARKER in json.dumps(json.loads(one["body"]), ensure_ascii=False) for one in replies) == 2
    assert (pooled / "runs/replies.sqlite").exists()
    shown = b"".join(contents(pooled / "reports/v1.0/mine/final").values()).decode()
    assert not re.search(r"[>,\n\"]P-\d+[<,\"]", shown)


def test_without_the_key_notebook_06_stops_with_an_explanation(sealed, cli, monkeypatch):
    from bundong.report.kernel import run_notebook

    # A key in the caller's environment reaches no kernel that it is not handed to.
    with pytest.raises(InputError, match=r"no key was given.*final-check --key"):
        run_notebook(open_workspace(sealed), "06_final_check", sealed / "reports", {})
    monkeypatch.delenv(KEY_VARIABLE)
    assert cli("final-check", "--workspace", sealed).code == 2
    assert not ledger(sealed)


def test_no_other_notebook_or_module_can_decrypt():
    package = Path(bundong.__file__).parent

    def modules(pattern):
        found = [path for path in package.rglob("*.py") if re.search(pattern, path.read_text("utf-8"))]
        return {path.relative_to(package).as_posix() for path in found}

    assert modules(r"\bpyrage\b") == {"data/locking.py", "holdout/opening.py"}
    assert modules(r"decrypt\(") == {"holdout/opening.py"}
    assert modules(r"holdout\.opening|import .*\bopening\b|HOLDOUT_KEY|KEY_VARIABLE") == {
        "holdout/final_check.py"
    }
    assert modules(r"check_holdout") == {"__init__.py", "holdout/final_check.py"}
    opening = (
        r"check_holdout|final_check|pyrage|bundong\.(seal|holdout|data\.(locking|sealed))|"
        r"HOLDOUT_KEY|demo-key|\.age\b"
    )
    assert {
        path.name
        for path in SHIPPED.glob("notebooks/*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["cell_type"] == "code" and re.search(opening, "".join(cell["source"]))
    } == {"06_final_check.ipynb"}


def test_the_look_is_in_the_ledger_before_anything_is_opened(sealed, monkeypatch, caplog):
    looks = []

    def crash(*_):
        looks.append(len(ledger(sealed)))
        logging.getLogger("a.library").error(MARKER)
        raise ValueError(MARKER)

    monkeypatch.setattr(Key, "open", crash)
    with pytest.raises(InputError, match="withheld") as stop:
        bundong.check_holdout(sealed)
    assert looks == [1] and not ledger(sealed, "result")
    assert MARKER not in str(stop.value) + caplog.text and stop.value.__context__ is None


def test_a_replay_is_free_and_another_look_needs_a_reason(sealed, server):
    use_model(sealed, server)
    (sealed / "golden/holdout/recipients.txt").write_text(new_key(sealed.parent / "later.key"))
    first, before = bundong.check_holdout(sealed), contents(sealed / "golden")
    assert bundong.check_holdout(sealed).gaps.equals(first.gaps)
    assert len(server.requests) == 20
    second_version(sealed)
    for rubric in ("v1.0", "v1.1"):
        with pytest.raises(CheckFailed, match="--reason"):
            bundong.check_holdout(sealed, rubric, "baseline", reason=" ")
    assert contents(sealed / "golden") == before
    page = bundong.check_holdout(sealed, "v1.1", "baseline", reason="the board asked").path.read_text()
    assert "so far: 2" in page and "the board asked" in page
    use_model(sealed, server, model="another")
    with pytest.raises(CheckFailed, match="--reason"):
        bundong.check_holdout(sealed)


def test_the_baseline_is_a_judge_and_reports_follow_a_replay_on_a_changed_dev(sealed):
    gaps = bundong.check_holdout(sealed).gaps
    assert list(gaps.criterion) == [*CRITERIA, "all"] and (gaps.holdout > 0.7).all()
    assert list(gaps.estimate) == pytest.approx(list(gaps.dev - gaps.holdout))
    assert ((gaps.ci_low < gaps.estimate) & (gaps.estimate < gaps.ci_high) & (gaps.detectable > 0.1)).all()
    append(sealed / "golden/dev/ratings.csv", f"{open_workspace(sealed).dev.ids[0]},dialogue,park,3,,,v1.0\n")
    moved = bundong.check_holdout(sealed).gaps.dev
    assert moved[0] != gaps.dev[0] and len(ledger(sealed)) == 1
    assert list(bundong.load_study(sealed).holdout_gaps.dev) == pytest.approx(list(moved), abs=1e-5)


def test_slips_that_show_from_outside_cost_no_look(sealed, server, monkeypatch):
    def refused(message, judge):
        with pytest.raises(bundong.BundongError, match=message):
            bundong.check_holdout(sealed, judge=judge)
        assert not ledger(sealed)

    dev = open_workspace(sealed).dev.ids
    refused("no such run", "absent")
    scores(sealed / "runs/v1.0/other.csv", dev[1:])
    refused("not finished", "other")
    scores(sealed / "runs/v1.0/other.csv", dev)
    refused("seal --run", "other")
    monkeypatch.setenv("MY_API_KEY", "not-a-real-key")
    use_model(sealed, server, api_key_env="MY_API_KEY")
    monkeypatch.delenv("MY_API_KEY")
    refused("MY_API_KEY holds no key", "mine")
    stray = write(sealed / "golden/holdout/2027.age", "")
    refused("2027.json is missing", "baseline")
    stray.replace(sealed / "golden/holdout/main.age")
    refused("changed since it was sealed", "baseline")


@pytest.mark.parametrize("named", [True, False])
def test_an_anchor_from_the_holdout_is_refused(sealed, named):
    script = held(sealed)[0]
    anchor = {"text": "Other words.", "script": script} if named else text_of(script).split("\n")[0]
    second_version(sealed, "I am sad because you left.", json.dumps(anchor, ensure_ascii=False))
    with pytest.raises(CheckFailed, match="anchor") as refusal:
        bundong.check_holdout(sealed)
    assert script not in str(refusal.value) and not ledger(sealed, "result")
    assert len(ledger(sealed)) == (0 if named else 1)


def test_a_changed_scale_leaves_nothing_to_compare(sealed):
    mended = {"version": "v1.1", "language": "en", "criteria": [{"id": "dialogue", "scale": [0, 6]}]}
    write(sealed / "rubrics/v1.1.yaml", yaml.safe_dump(mended))
    rows = [f"{s},dialogue,{r},{level(s)},,,v1.1\n" for s in open_workspace(sealed).dev.ids for r in "ab"]
    append(sealed / "golden/dev/ratings.csv", "".join(rows))
    bundong.run_judge(sealed, judge="baseline")
    check = bundong.check_holdout(sealed)
    assert set(check.gaps.verdict) == {"undecided"} and check.cell_counts.compared.sum() == 0


def test_overfitting_exits_1_and_advises_going_back(sealed, key, cli, tmp_path):
    ids, source = held(sealed), tmp_path / "other.csv"
    scores(
        sealed / "runs/v1.0/other.csv", open_workspace(sealed).dev.ids, lambda s: level(s) + (level(s) == 2)
    )
    for part, message in ((["X-1"], "no sealed script"), (ids[1:], "9 of the 10")):
        with pytest.raises(InputError, match=message):
            bundong.seal_run(scores(source, part), sealed)
    scores(source, [script.lower() for script in ids], lambda script: max(5 - level(script), 1))
    assert cli("seal", "--run", source, "--workspace", sealed).code == 0
    assert "never replaced" in cli("seal", "--run", source, "--workspace", sealed).err
    result = cli("final-check", "--workspace", sealed, "--key", key, "--judge", "other")
    assert result.code == 1 and "Go back to an earlier version" in result.out
    assert set(bundong.load_study(sealed, judge="other").holdout_gaps.verdict) == {"not_met"}


def test_the_demo_replays_without_touching_its_ledger(demo, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, (demo / "golden/holdout/demo-key.txt").read_text())
    before = contents(demo / "golden")
    page = bundong.check_holdout(demo).path.read_text()
    assert contents(demo / "golden") == before
    assert bundong.load_study(demo).say("holdout.public_key") in page


def test_the_demos_key_is_refused_outside_a_demo(unkeyed, demo, key, monkeypatch):
    assert not holding(DEMO_RECIPIENT, unkeyed)
    with pytest.raises(InputError, match="the demo's key"):
        bundong.keygen(unkeyed, key, [DEMO_RECIPIENT])
    write(unkeyed / "golden/holdout/recipients.txt", DEMO_RECIPIENT)
    with pytest.raises(InputError, match="the demo's key"):
        bundong.seal_pool(unkeyed)
    write(demo / "bundong.yaml", "judge: recorded\n")
    monkeypatch.setenv(KEY_VARIABLE, (demo / "golden/holdout/demo-key.txt").read_text())
    with pytest.raises(InputError, match="the demo's key"):
        bundong.check_holdout(demo)
