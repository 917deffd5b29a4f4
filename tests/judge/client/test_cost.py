"""The dry run, the budget, the cost in the report, and the Batch API."""

import json
import signal

import pandas as pd
import pytest

import bundong
from support.batch_api import BatchApi
from support.judging import CELLS, by_cell, clean_run, judge_process, set_profile
from support.loopback import DROP, Raw, billed, completion, error, prompt_of, script_of, tokens
from support.services import current_openai

PRICES = {"input": 1000, "cached": 100, "output": 4000}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("bundong.judge.client.server.FIRST_WAIT_SECONDS", 0.001)
    with BatchApi(by_cell) as running:
        yield running


@pytest.fixture
def judge(small, server):
    def run(settings=None, job=bundong.run_judge, **options):
        set_profile(small, server, **{"prices": PRICES, "output_tokens": 50} | (settings or {}))
        return job(small, judge="mine", **options)

    return run


def files(workspace):
    """All but the empty files that serve as locks."""
    paths = [path for path in workspace.rglob("*") if path.is_file() and path.suffix != ".lock"]
    return {path: path.read_bytes() for path in paths}


def spent(judged):
    return sum(usage["cost"] for usage in judged.study.made_by.score_usage.values())


def sizes(server):
    return [len(lines) for lines in server.submitted]


def on_s1(reply):
    return lambda body: reply(body) if "우산" in script_of(body) else by_cell(body)


def test_a_dry_run_asks_and_writes_nothing_and_foretells_the_run(small, server, cli):
    set_profile(small, server, prices=PRICES, output_tokens=50, samples=2)
    before = files(small)
    code, out, _ = cli("judge", "--workspace", small, "--judge", "mine", "--dry-run", "--json")
    [plan] = json.loads(out)
    assert (code, server.requests, files(small)) == (0, [], before)
    assert bundong.dry_run(small, judge="mine", batch=True).cost.sum() == pytest.approx(plan["cost"] / 2)
    judged = bundong.run_judge(small, judge="mine")
    assert plan["calls"] == judged.calls == 2 * CELLS
    assert plan["prompt_tokens"] == pytest.approx(
        sum(tokens(one.prompt) for one in server.requests), rel=0.01
    )
    assert plan["cost"] == pytest.approx(plan["prompt_tokens"] / 1000 + plan["calls"] * 50 * 0.004)
    before = files(small)
    assert bundong.dry_run(small, judge="mine").calls.sum() == 0
    assert files(small) == before


def test_a_dry_run_without_prices_names_no_sum(judge):
    assert judge({"prices": None}, bundong.dry_run).cost.isna().all()


def test_one_edited_criterion_is_all_that_is_planned_and_asked(judge, server, small):
    judge()
    text = (small / "rubrics/v1.0.yaml").read_text()
    (small / "rubrics/v1.1.yaml").write_text(
        text.replace("v1.0", "v1.1").replace("Nothing happens", "No event")
    )
    assert judge(job=bundong.dry_run).calls.sum() == judge().calls == 6
    assert all("No event" in one.prompt for one in server.requests[CELLS:])


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("times_the_estimate", [1, 3])
def test_a_budget_is_never_overshot_and_the_run_resumes(judge, server, small, batch, times_the_estimate):
    def reply(body):
        usage = {"prompt_tokens": times_the_estimate * tokens(prompt_of(body)), "completion_tokens": 50}
        return completion(body, by_cell(body), usage=usage)

    clean, server.reply = clean_run(small), reply
    runs = [judge(budget=3, batch=batch)]
    assert runs[0].out_of_budget and set(runs[0].unscored.status) == {"budget"}
    while runs[-1].out_of_budget and len(runs) < CELLS:
        runs.append(judge(budget=3, batch=batch))
    totals = pd.Series([0, *map(spent, runs)])
    assert totals.diff().dropna().between(0, 3, inclusive="right").all()
    assert sum(run.calls for run in runs) == CELLS
    assert runs[-1].path.read_bytes() == clean


@pytest.mark.parametrize(("prices", "budget", "code"), [(PRICES, 0, 1), (PRICES, -1, 2), (None, 5, 2)])
def test_a_budget_that_allows_no_call(small, server, cli, prices, budget, code):
    set_profile(small, server, prices=prices)
    assert cli("judge", "--workspace", small, "--judge", "mine", "--budget", budget).code == code
    assert not server.requests


def test_tokens_cached_tokens_and_cost_are_given_by_script(judge, server, small):
    usage = {"prompt_tokens_details": {"cached_tokens": 100}, "completion_tokens": 25}
    server.reply = lambda body: billed(body, on_s1(lambda body: {})(body), **usage)
    costs = bundong.analysis.costs(judge().study).set_index("script_id")
    for script, calls in {"S-1": 4, "S-2": 2}.items():  # unusable replies cost too
        text = (small / f"golden/dev/scripts/{script}.txt").read_text(encoding="utf-8").strip()
        sent = sum(tokens(one.prompt) for one in server.requests if script_of(one.body) == text)
        cost = ((sent - calls * 100) * 1000 + calls * (100 * 100 + 25 * 4000)) / 1e6
        assert list(costs.loc[script]) == pytest.approx([calls, sent, calls * 100, calls * 25, cost])


# The Batch API


def test_a_batch_gives_the_same_run_at_half_the_price_and_fills_the_same_store(judge, server, small):
    clean = clean_run(small)
    judged = judge(batch=True)
    assert (judged.path.read_bytes(), judged.calls, sizes(server)) == (clean, CELLS, [CELLS])
    assert (judge().calls, judge(batch=True).calls, server.requests, sizes(server)) == (0, 0, [], [CELLS])
    assert spent(judge(model="another")) == pytest.approx(2 * spent(judged))


def test_many_requests_are_divided_among_batches(judge, server, monkeypatch):
    monkeypatch.setattr("bundong.judge.client.batch.MOST_REQUESTS", 5)
    assert judge(batch=True).unscored.empty
    assert sorted(sizes(server)) == [2, 5, 5]


@pytest.mark.parametrize(
    "moment",
    ["POST /files", "POST /batches", "GET /batches/batch_0", "GET /files/file-1/content", "GET /files"],
)
def test_a_killed_run_pays_once_and_leaves_no_file(judge, server, small, moment):
    def kill(route, serve):
        reply = serve()
        if route == moment:
            process.kill()
        return reply

    usual, server.intercept = server.intercept, kill
    set_profile(small, server)
    with judge_process(small, "--batch") as process:
        assert process.wait(120) == -signal.SIGKILL
    server.intercept = usual
    assert server.kept
    if "batches" in moment:
        with pytest.raises(bundong.InputError, match="still open"):
            judge()
    assert judge(batch=moment != "GET /files").unscored.empty  # a plain run tidies up too
    assert (sizes(server), server.requests, server.kept) == ([CELLS], [], {})


def test_a_file_that_cannot_be_deleted_is_told_and_tried_again(judge, server, caplog):
    usual = server.intercept
    server.intercept = lambda route, serve: error(500) if route.startswith("DELETE") else serve()
    assert judge(batch=True).unscored.empty
    assert "still at the server" in caplog.text and len(server.kept) == 2
    server.intercept = usual
    assert (judge().calls, server.kept) == (0, {})


@pytest.mark.parametrize("lacking", ["POST /files", "GET /batches", "POST /batches"])
def test_a_server_with_no_batches_is_asked_directly(judge, server, caplog, lacking):
    server.intercept = lambda route, serve: Raw(404) if route == lacking else serve()
    assert judge(batch=True, budget=100).unscored.empty
    assert (len(server.requests), server.kept) == (CELLS, {}) and "takes no batches" in caplog.text
    assert judge().calls == 0


def test_lost_replies_start_no_second_batch(judge, server):
    troubles = {"POST /files": [DROP], "POST /batches": [DROP], "GET /batches": [None, Raw(200, "<html>")]}

    def lose(route, serve):
        reply = serve()
        return (troubles.get(route) or [None]).pop(0) or reply

    server.intercept = lose
    assert judge(batch=True).unscored.empty
    assert (sizes(server), server.kept) == ([CELLS], {})


def test_a_refused_batch_does_not_block_a_plain_run(judge, server):
    server.intercept = lambda route, serve: error(400, "Hard limit") if route == "POST /batches" else serve()
    with pytest.raises(bundong.InputError, match="Hard limit"):
        judge(batch=True)
    assert not server.kept and judge().unscored.empty


@pytest.mark.parametrize("text", ["", '{"custom_id": "a'])
def test_incomplete_results_are_fetched_again(judge, server, text):
    usual = server.intercept
    server.intercept = lambda route, serve: Raw(200, text) if route.endswith("/content") else serve()
    with pytest.raises(bundong.InputError, match="incomplete"):
        judge(batch=True)
    server.intercept = usual
    assert judge(batch=True).unscored.empty
    assert sizes(server) == [CELLS]


@pytest.mark.parametrize(
    ("reply", "status", "batches"),
    [
        (error(500), "no_answer", [CELLS, 2]),
        (error(400, "maximum context length exceeded"), "too_long", [CELLS]),
        (error(400, code="content_filter"), "filtered", [CELLS, 2]),
        ("\ud800", "malformed", [CELLS, 2]),
    ],
    ids=["500", "too long", "filter", "half a character"],
)
def test_a_script_that_fails_in_every_batch_stays_unscored(judge, server, reply, status, batches):
    server.reply = on_s1(lambda body: reply)
    assert judge(batch=True).unscored[["script_id", "status"]].to_numpy().tolist() == [["S-1", status]] * 2
    assert sizes(server) == batches


def test_a_refused_setting_in_the_error_file_stops_the_run_with_its_fix(judge, server):
    server.reply = lambda body: error(400, "Unsupported value: 'temperature'")
    with pytest.raises(bundong.InputError, match="temperature: null"):
        judge({"adapt": False}, batch=True)
    assert sizes(server) == [CELLS]


def test_an_expired_batch_keeps_its_output_and_the_rest_is_sent_again(judge, server):
    server.endings = [("expired", 5)]
    assert judge(batch=True).unscored.empty
    assert sizes(server) == [CELLS, CELLS - 5]


@pytest.mark.parametrize(("status", "served"), [("cancelled", 5), ("failed", 0)])
def test_a_cancelled_or_failed_batch_stops_the_run_and_keeps_its_output(judge, server, status, served):
    server.endings = [(status, served)]
    with pytest.raises(bundong.InputError, match=status):
        judge(batch=True)
    assert not server.kept
    assert judge(batch=True).calls == CELLS - served


def test_a_misquote_is_asked_again_in_a_second_batch_with_the_reason(judge, server):
    reason = "this quote is not in the script"
    server.reply = on_s1(
        lambda body: by_cell(body) | ({} if reason in prompt_of(body) else {"quotes": ["없는 말"]})
    )
    assert judge(batch=True).unscored.empty
    assert [reason in prompt_of(line["body"]) for line in server.submitted[1]] == [True] * 2


def test_hidden_thinking_and_cache_writes_are_paid_for_and_count_against_the_budget(judge, server):
    usage = {
        "completion_tokens": 10,
        "prompt_tokens_details": {"cached_tokens": 50, "cache_write_tokens": 100},
    }
    server.reply = lambda body: billed(
        body, by_cell(body), total_tokens=tokens(prompt_of(body)) + 50, **usage
    )
    judged = judge(budget=6)
    sent = [tokens(one.prompt) for one in server.requests]
    cost = sum((count - 150) * 1000 + 50 * 100 + 100 * 1250 + 50 * 4000 for count in sent) / 1e6
    assert judged.out_of_budget
    assert 0 < spent(judged) == pytest.approx(cost)
    assert spent(judged) <= 6


def test_batches_stay_under_the_cap_and_go_one_after_another(judge, server):
    def only_when_none_is_open(route, serve):
        if route == "POST /batches":
            assert {batch["status"] for batch in server.batches.values()} <= {"completed"}
        return serve()

    server.intercept = only_when_none_is_open
    assert judge({"batch_tokens": 1_000}, batch=True).unscored.empty
    enqueued = [sum(tokens(prompt_of(line["body"])) for line in lines) for lines in server.submitted]
    assert len(enqueued) > 3 and max(enqueued) <= 1_000 and sum(sizes(server)) == CELLS


def test_a_batch_over_the_accounts_cap_is_halved_until_it_fits(judge, server):
    def refuse_large(route, serve):
        reply = serve()
        if route == "POST /batches" and sizes(server)[-1] > 4:
            reply.body.update(status="failed", errors={"data": [{"code": "token_limit_exceeded"}]})
        return reply

    server.intercept = refuse_large
    judged = judge(batch=True)
    assert judged.unscored.empty and judged.calls == CELLS and "batch_tokens" in judged.study.made_by.adapted


@pytest.mark.parametrize("samples", [1, 3], ids=["from the error file", "by a first direct call"])
def test_a_batch_adapts_too(judge, server, samples):
    server.reply = current_openai
    judged = judge({"samples": samples}, batch=True)
    assert set(judged.study.run.rows.status) == {"ok"}
    assert samples == 1 or sizes(server) == [3 * CELLS - 1]
