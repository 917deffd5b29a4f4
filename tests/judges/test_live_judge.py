"""The model judge, through the public functions and the command line, against a loopback server."""

import itertools
import json
import socket
import threading

import pandas as pd
import pytest
import yaml

import bundong
from bundong.data.settings import Settings
from bundong.llm import PROFILES
from bundong.llm.profile import Profile
from bundong.llm.server import Server
from support.loopback import DROP, Delay, Loopback, Raw, completion, error, fair, prompt_of, script_of

CELLS = 12  # six scripts on two criteria
KEY = "sk-test-0123456789abcdef"
ONLY_IN_S1 = "우산"
INVENTED = "이런 대사는 없다."


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("bundong.llm.server.FIRST_WAIT_SECONDS", 0.001)
    with Loopback() as running:
        yield running


@pytest.fixture
def judge(small, server):
    """Runs the profile `mine`: one sample at a time, unless the settings say otherwise."""

    def run(settings=None, **options):
        usual = {"base_url": server.url, "model": "m", "samples": 1, "concurrency": 1}
        set_profile(small, usual | (settings or {}))
        server.requests.clear()
        return bundong.run_judge(small, judge="mine", **options)

    return run


@pytest.fixture
def command(small, server, cli):
    def run(*more, name="mine"):
        address = ["--base-url", server.url, "--model", "m"]
        return cli("judge", "--workspace", small, "--judge", name, *address, *more)

    return run


def set_profile(workspace, profile):
    (workspace / "bundong.yaml").write_text(yaml.safe_dump({"judges": {"mine": profile}}))


def rows(judged):
    return pd.read_csv(judged.path)


def recipe(judged):
    return json.loads(judged.path.with_suffix(".json").read_bytes())


def on_s1(reply):
    """A judge that is fair to every script but the first."""
    return lambda body: reply(body) if ONLY_IN_S1 in script_of(body) else fair(body)


def misquote(body):
    return fair(body) | {"quotes": [INVENTED]}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def revise(workspace, old, new):
    path = workspace / "rubrics/v1.1.yaml"
    path.write_bytes((workspace / "rubrics/v1.0.yaml").read_bytes().replace(b"v1.0", b"v1.1"))
    edit(path, old, new)


def make_raters_disagree_on_structure(workspace):
    path = workspace / "golden/dev/ratings.csv"
    ratings = pd.read_csv(path)
    ratings.loc[(ratings.criterion == "structure") & (ratings.rater == "lee"), "score"] = [4, 5, 2, 3, 1, 2]
    ratings.to_csv(path, index=False)


# What is asked


def test_the_prompt_is_one_message_with_the_script_and_then_one_criterion(judge, server, small):
    judge()
    first, second = server.requests[:2]
    script = (small / "golden/dev/scripts/S-1.txt").read_text(encoding="utf-8").strip()
    parts = ["You are judging", script, "Criterion: Dialogue", "Can the people be told apart"]
    parts += ["1: Everyone speaks alike.", "I am sad because you left.", "5: Every line has an owner."]
    parts += ["Your cup is where you left it.", '"quotes"', '"reasoning"', "in English", '"score"']
    places = [first.prompt.index(part) for part in parts]
    assert places == sorted(places)
    assert first.path == "/v1/chat/completions"
    assert [message["role"] for message in first.body["messages"]] == ["user"]
    assert "Structure" not in first.prompt
    assert first.prompt.split("Criterion:")[0] == second.prompt.split("Criterion: Structure")[0]


def test_the_schema_is_strict_and_puts_the_score_last(judge, server):
    judge()
    named = server.requests[0].body["response_format"]["json_schema"]
    schema = named["schema"]
    assert list(schema["properties"]) == schema["required"] == ["quotes", "reasoning", "score"]
    assert schema["properties"]["score"]["enum"] == [1, 2, 3, 4, 5]
    assert (named["strict"], schema["additionalProperties"]) == (True, False)


def test_a_cell_is_the_median_of_three_separate_calls_at_temperature_zero(small, server):
    scores = itertools.cycle([5, 1, 2])
    server.reply = lambda body: fair(body) | {"score": next(scores)}
    judged = bundong.run_judge(small, judge="mine", base_url=server.url, model="m", concurrency=1)
    assert judged.calls == len(server.requests) == 3 * CELLS
    assert all(one.body["temperature"] == 0 and "n" not in one.body for one in server.requests)
    assert rows(judged)[["sample", "score"]].to_numpy().tolist() == [[1, 5], [2, 1], [3, 2]] * CELLS
    assert [list(one.judge) for one in judged.study.measures] == [[2] * 6] * 2


def test_an_unusable_sample_is_left_out_of_the_median(judge, server):
    scores = itertools.cycle([2, 9, 5])
    server.reply = lambda body: fair(body) | {"score": next(scores)}
    judged = judge({"samples": 3, "asks": 1})
    assert judged.unscored.empty
    assert list(judged.study.measures[0].judge) == [3.5] * 6


def test_a_null_temperature_is_left_out_and_recorded(judge, server):
    judged = judge({"temperature": None, "json_schema": False})
    assert set(server.requests[0].body) == {"model", "messages", "max_tokens"}
    assert recipe(judged)["settings"]["temperature"] is None
    assert recipe(judged)["models"] == {"m": CELLS}
    assert sum(one["calls"] for one in recipe(judged)["score_usage"].values()) == CELLS


# What is usable


def test_a_misquote_is_asked_again_with_the_reason_and_then_left_unscored(judge, server):
    server.reply = on_s1(misquote)
    judged = judge()
    first, again = server.requests[:2]
    assert again.prompt.startswith(first.prompt)
    assert f"this quote is not in the script: '{INVENTED}'" in again.prompt.removeprefix(first.prompt)
    assert len(server.requests) == CELLS + 2
    assert judged.unscored[["script_id", "status"]].to_numpy().tolist() == [["S-1", "misquoted"]] * 2
    assert rows(judged).query("script_id == 'S-1'").score.isna().all()


def test_a_corrected_quote_is_scored(judge, server):
    server.reply = lambda body: fair(body) if "could not be used" in prompt_of(body) else misquote(body)
    judged = judge()
    assert (judged.calls, len(judged.unscored)) == (2 * CELLS, 0)


@pytest.mark.parametrize(
    ("quotes", "status"),
    [
        (["“어제는여기  있었\n잖아.”", "「어디 '뒀어?'」"], "ok"),
        (["어제는 여기 있었잖아.", INVENTED], "misquoted"),
        (["I am sad because you left."], "misquoted"),
        (["“ ”"], "misquoted"),
        ([], "misquoted"),
    ],
)
def test_quotes_must_be_in_the_script_but_for_spacing_and_quote_marks(judge, server, quotes, status):
    server.reply = lambda body: fair(body) | {"quotes": quotes}
    assert set(rows(judge({"asks": 1})).status) == {status}


REPLIES = [
    ("ok", lambda body: f"<think>Hm.</think>\n```json\n{json.dumps(fair(body))}\n```\n"),
    ("ok", lambda body: completion(body, fair(body), usage=None)),
    ("ok", lambda body: fair(body) | {"reasoning": '=1+1, "a"\r\nb\r\x00\x1b \ud800'}),
    ("malformed", lambda body: "I would give it a 4."),
    ("malformed", lambda body: fair(body) | {"score": True}),
    ("off_scale", lambda body: fair(body) | {"score": 6}),
    ("off_scale", lambda body: fair(body) | {"score": 3.5}),
    ("truncated", lambda body: completion(body, '{"quotes": ["', "length")),
    ("refused", lambda body: Raw(200, {"choices": [{"message": {"content": None, "refusal": "No."}}]})),
    ("filtered", lambda body: completion(body, "", "content_filter")),
    ("filtered", lambda body: error(400, code="content_filter")),
    ("prompt_cut", lambda body: completion(body, fair(body), usage={"prompt_tokens": 10})),
    ("too_long", lambda body: error(400, "the request exceeds the available context size")),
    ("no_answer", lambda body: Raw(200, "<html>Sign in</html>", {"Content-Type": "text/html"})),
    ("no_answer", lambda body: Raw(200, {"choices": None})),
    ("no_answer", lambda body: error(503)),
    ("no_answer", lambda body: DROP),
]


@pytest.mark.parametrize(("status", "reply"), REPLIES, ids=[status for status, _ in REPLIES])
def test_each_kind_of_reply_gets_its_status_and_only_ok_has_a_score(judge, server, status, reply):
    server.reply = on_s1(reply)
    table = judge({"retries": 0}).study.run.rows
    assert list(table.status) == [status] * 2 + ["ok"] * (CELLS - 2)
    assert list(table.score.notna()) == list(table.status == "ok")


def test_a_prompt_that_cannot_fit_is_not_sent(judge, server):
    assert set(rows(judge({"context_tokens": 200, "output_tokens": 100})).status) == {"too_long"}
    assert not server.requests


# What is asked a second time


def test_a_repeat_makes_no_call_and_the_same_files(judge, server):
    server.reply = on_s1(misquote)
    first = judge()
    before = first.path.read_bytes(), recipe(first)
    again = judge({"concurrency": 4, "output_tokens": 900})
    assert (again.calls, server.requests) == (0, [])
    assert (again.path.read_bytes(), recipe(again)) == before


def test_a_repeat_asks_only_what_got_no_answer(judge, server):
    server.reply = on_s1(lambda body: DROP if "Criterion: Dialogue" in prompt_of(body) else misquote(body))
    assert list(judge().unscored.status) == ["no_answer", "misquoted"]
    server.reply = fair
    assert list(judge().unscored.status) == ["misquoted"]
    [request] = server.requests
    assert ONLY_IN_S1 in request.prompt and "Criterion: Dialogue" in request.prompt


def test_retry_unscored_asks_again_only_where_the_answers_were_unusable(command, server):
    server.reply = on_s1(misquote)
    assert command().code == 1
    server.reply = fair
    server.requests.clear()
    assert (command().code, server.requests) == (1, [])
    assert command("--retry-unscored").code == 0
    assert [ONLY_IN_S1 in one.prompt for one in server.requests] == [True] * 6


def test_retry_unscored_with_no_model_to_ask_is_refused(command, cli, small):
    command()
    assert cli("judge", "--workspace", small, "--judge", "mine").code == 0
    code, _, err = cli("judge", "--workspace", small, "--judge", "mine", "--retry-unscored")
    assert code == 2 and "--base-url" in err


def test_a_shipped_profile_picks_up_its_own_run(small, server, monkeypatch):
    monkeypatch.setitem(PROFILES["llamacpp"], "base_url", server.url)
    server.reply = on_s1(lambda body: error(400))
    assert len(bundong.run_judge(small, judge="llamacpp").unscored) == 2
    server.reply = fair
    again = bundong.run_judge(small, judge="llamacpp")
    assert (again.calls, len(again.unscored)) == (6, 0)


def test_only_what_changed_is_asked_afresh(judge, small):
    judge()
    edit(small / "golden/dev/scripts/S-2.txt", "그만해", "됐어")
    assert judge().calls == 2
    revise(small, "Nothing happens.", "No event at all.")
    assert judge().calls == 6
    assert judge(model="another").calls == CELLS


def test_another_set_is_kept_unless_the_rubric_has_changed(judge, small):
    edit(small / "golden/dev/scripts.csv", "genre", "set")
    judge(script_set="희극", override_gate="three scripts")
    assert len(rows(judge(script_set="사실주의", override_gate="three scripts"))) == CELLS
    revise(small, "Nothing happens.", "No event at all.")
    judged = judge(script_set="희극", override_gate="three scripts")
    assert set(rows(judged).script_id) == {"S-1", "S-3", "S-5"}


def test_passing_failures_are_retried_within_the_run(judge, server):
    troubles = [error(429, retry_after="0"), error(500), DROP, Delay(30, DROP)]
    server.reply = lambda body: troubles.pop(0) if troubles else fair(body)
    assert judge({"timeout": 0.5}).unscored.empty
    assert not troubles


def test_one_script_that_the_server_fails_on_does_not_stop_the_others(judge, server):
    server.reply = on_s1(lambda body: error(500))
    for _ in range(2):
        assert list(judge({"samples": 5, "retries": 0}).unscored.script_id) == ["S-1", "S-1"]


def test_replies_from_before_a_stop_are_kept(judge, server):
    server.reply = lambda body: fair(body) if len(server.requests) <= 5 else error(401)
    with pytest.raises(bundong.InputError, match="refused the key"):
        judge()
    server.reply = fair
    assert judge().calls == CELLS - 5


# Concurrency


def test_calls_run_as_many_at_once_as_asked_and_land_in_their_own_rows(judge, server, small):
    together = threading.Barrier(4, timeout=30)

    def when_four_wait(body):
        together.wait()
        return fair(body)

    server.reply = when_four_wait
    table = rows(judge(concurrency=4))
    assert server.most_at_once == len(server.connections) == 4
    assert list(table.status) == ["ok"] * CELLS
    for script, quote in zip(table.script_id, table.quote, strict=True):
        assert quote in (small / f"golden/dev/scripts/{script}.txt").read_text(encoding="utf-8")


# The human gate


def test_a_criterion_that_fails_the_gate_is_sent_only_with_a_reason(command, server, small, caplog):
    make_raters_disagree_on_structure(small)
    code, out, _ = command("--json")
    assert code == 1
    assert [(one["criterion"], one["status"]) for one in json.loads(out)["unscored"]] == [
        ("structure", "gate")
    ] * 6
    assert ["Criterion: Dialogue" in one.prompt for one in server.requests] == [True] * 18
    assert "structure" in caplog.text and "--override-gate" in caplog.text

    server.requests.clear()
    assert (command("--override-gate", " ").code, server.requests) == (1, [])
    assert command("--override-gate", "a pilot").code == 0
    assert ["Criterion: Structure" in one.prompt for one in server.requests] == [True] * 18
    assert bundong.load_study(small, judge="mine").override == "a pilot"


def test_scores_outlive_a_gate_that_fails_later(judge, server, small):
    before = judge().study.run.fingerprint
    make_raters_disagree_on_structure(small)
    assert (judge().study.run.fingerprint, server.requests) == (before, [])


def test_one_rater_has_no_gate_and_a_human_criterion_is_not_sent(judge, small):
    path = small / "golden/dev/ratings.csv"
    pd.read_csv(path).query("rater == 'kim'").to_csv(path, index=False)
    edit(small / "rubrics/v1.0.yaml", "name: Structure", "method: human")
    judged = judge()
    assert (judged.calls, len(judged.unscored)) == (6, 0)


# Profiles and keys


@pytest.mark.parametrize(
    ("name", "address", "extras"),
    [
        ("openai", "https://api.openai.com/v1", {"max_completion_tokens": 1500, "store": False}),
        ("ollama", "http://localhost:11434/v1", {"max_tokens": 600}),
        ("llamacpp", "http://localhost:8080/v1", {"max_tokens": 600}),
        ("vllm", "http://localhost:8000/v1", {"max_tokens": 1500}),
    ],
)
def test_shipped_profiles(command, server, name, address, extras):
    assert Settings().profile(name, model="m").base_url == address
    assert command(name=name).code == 0
    sent = {k: v for k, v in server.requests[0].body.items() if k not in ("messages", "response_format")}
    assert sent == {"model": "m", "temperature": 0} | extras


def test_the_shipped_key_variable_stays_with_its_own_address():
    for address in (None, "https://api.openai.com/v1/"):
        assert Settings().profile("openai", model="m", base_url=address).api_key_env == "OPENAI_API_KEY"


@pytest.mark.parametrize(
    ("profile", "address_key"),
    [
        ({}, "base_url"),
        ({"like": "openai"}, "base_url"),
        ({"like": "openai"}, "Base-URL"),
        ({"like": "openai"}, None),
        ({"like": "openai", "api_key_env": "OPENAI_API_KEY"}, None),
    ],
)
def test_the_openai_key_never_goes_to_another_address(small, server, monkeypatch, profile, address_key):
    for variable in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(variable, KEY)
    with Loopback() as vendor:
        monkeypatch.setitem(PROFILES["openai"], "base_url", vendor.url)
        set_profile(small, profile | {"samples": 1} | ({address_key: server.url} if address_key else {}))
        bundong.run_judge(small, judge="mine", model="m", base_url=None if address_key else server.url)
    assert (len(server.requests), vendor.requests) == (CELLS, [])
    assert KEY not in repr(server.requests)


def test_a_named_key_is_sent_and_is_in_no_file_or_message(judge, server, small, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    server.reply = lambda body: error(404, f"No such model for {KEY}")
    with pytest.raises(bundong.InputError, match=r"No such model for \[key\]"):
        judge({"api_key_env": "MY_KEY"})
    echoes = itertools.cycle([lambda body: fair(body) | {"reasoning": KEY}, lambda body: error(400, KEY)])
    server.reply = lambda body: next(echoes)(body)
    judge({"api_key_env": "MY_KEY"})
    assert {one.headers["authorization"] for one in server.requests} == {f"Bearer {KEY}"}
    files = [path for path in small.rglob("*") if path.is_file()]
    assert small / "runs/replies.sqlite" in files
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []


# Exit codes


def test_a_whole_run_exits_0_and_json_is_all_that_is_printed(command, small):
    code, out, err = command("--json")
    assert (code, err) == (0, "")
    assert json.loads(out) == {"run": str(small / "runs/v1.0/mine.csv"), "calls": 3 * CELLS, "unscored": []}


def test_an_unscored_cell_exits_1_with_its_reason(command, server):
    server.reply = on_s1(misquote)
    code, out, _ = command()
    assert code == 1
    assert "2 cells unscored" in out and "misquoted" in out and INVENTED in out


@pytest.mark.parametrize(
    ("reply", "fix", "most_requests"),
    [
        (error(401), "api_key_env", 1),
        (error(429, code="insufficient_quota"), "quota is spent", 1),
        (error(429, retry_after="3600"), "3600 seconds", 1),
        (error(400, "Unsupported value: 'temperature'"), "temperature: null", 1),
        (error(400, "Unsupported parameter: 'max_tokens'"), "output_parameter", 1),
        (error(400, "response_format is not supported"), "json_schema: false", 1),
        (error(404, "model not found"), "check `model`", 1),
        (error(503), "keeps failing", 13 * 5),
    ],
)
def test_a_failure_that_will_not_pass_exits_2_with_its_fix(command, server, small, reply, fix, most_requests):
    server.reply = lambda body: reply
    code, out, err = command("--concurrency", 1)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert fix in err
    assert len(server.requests) <= most_requests
    assert not (small / "runs/v1.0/mine.csv").exists()


def test_a_server_that_is_not_running_exits_2(command):
    with socket.socket() as ours:  # bound but not listening, so it refuses
        ours.bind(("127.0.0.1", 0))
        code, _, err = command("--base-url", f"http://127.0.0.1:{ours.getsockname()[1]}/v1")
    assert code == 2 and "cannot be reached" in err


@pytest.mark.parametrize(
    ("profile", "named"),
    [
        ({"api_key_env": "BUNDONG_UNSET_KEY"}, "BUNDONG_UNSET_KEY holds no key"),
        ({"api_key_env": KEY}, "api_key_env"),
        ({"api_key": KEY}, "unknown key"),
        ({"like": "nothing"}, "`like` is one of"),
        ({"samples": 0}, "samples"),
    ],
)
def test_a_bad_profile_exits_2_before_any_call(command, server, small, profile, named):
    set_profile(small, profile)
    code, _, err = command()
    assert (code, server.requests) == (2, [])
    assert named in err and KEY not in err


@pytest.mark.parametrize("form", ["{}/v1", "http://{}/v1\x07", "http://{}/v1 ", "http://me:secret@{}/v1"])
def test_a_bad_address_exits_2(command, server, form):
    code, _, err = command("--base-url", form.format(f"127.0.0.1:{server.server_port}"))
    assert (code, server.requests) == (2, [])
    assert "base_url" in err and "secret" not in err


def test_a_run_made_elsewhere_is_never_overwritten(command, server, small):
    path, scores = small / "runs/v1.0/mine.csv", "script_id,criterion,score\nS-1,dialogue,3.5\n"
    path.parent.mkdir(parents=True)
    path.write_text(scores)
    code, _, err = command()
    assert (code, server.requests, path.read_text()) == (2, [], scores)
    assert "made elsewhere" in err
    path.unlink()
    assert command().code == 0
    path.write_text(scores)  # the model's record still lies beside it
    assert (command().code, path.read_text()) == (2, scores)


def test_a_dropped_server_closes_its_connections():
    server = Server(Profile(base_url="http://127.0.0.1:9/v1", model="m"), threading.Event())
    client = server.client
    assert not client.is_closed()
    del server
    assert client.is_closed()
