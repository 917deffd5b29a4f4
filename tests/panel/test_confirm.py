"""`confirm`: what is drawn, that it cannot be drawn again, who may see what, and how it joins dev."""

import json
import random
import re
import runpy
import shlex
import shutil
from collections import Counter
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import bundong
from bundong import InputError
from bundong.files import read_entries, read_json
from bundong.panel import drawing
from bundong.report.record import Report
from bundong.study.golden import take_out
from bundong.study.manuscripts import take_in
from bundong.study.opening import open_workspace
from bundong.study.submission_list import read_sent
from support.crashes import state, survives_any_interruption
from support.jurors import fill_in, level, rows_of
from support.loopback import Loopback, fair
from support.places import section
from support.pools import append, write
from support.reports import read
from support.season import is_letter, letter_for, text_of, with_a_passage_of

CRITERIA = ("dialogue", "structure")
pytestmark = pytest.mark.slow


class Repeating(random.Random):
    """The same order every time, so that a rerun can be compared with a clean run."""

    def sample(self, population, k):
        return random.Random(0).sample(population, k)


def entries(folder, texts, refusing=()):
    for name, text in texts.items():
        write(folder / f"{name}.txt", text)
    rows = [f"{name}.txt,{'no' if name in refusing else 'yes'}\n" for name in texts]
    write(folder / "submissions.csv", "file,consent\n" + "".join(rows))
    return folder


def scores_file(path, scripts, score=level):
    rows = [f"{script},{criterion},{score(script)}\n" for script in scripts for criterion in CRITERIA]
    write(path, "script_id,criterion,score\n" + "".join(rows))
    return path


@pytest.fixture
def inbox(small, tmp_path):
    """Six entries, and a judge `theirs` that is run elsewhere and has scored dev and them."""
    scores_file(small / "runs/v1.0/theirs.csv", [f"S-{number}" for number in range(1, 7)])
    texts = {f"E-{number}": text_of(number, "김서연") for number in range(1, 7)}
    scores_file(tmp_path / "theirs.csv", texts)
    return entries(tmp_path / "inbox", texts)


def lines(root, event):
    return [line for line in read_entries(root / "runs/tries.jsonl") if line["event"] == event]


def drawn_entries(root):
    return drawing.entry_ids(open_workspace(root))


def rate(root, drawn, score=level):
    bundong.collect([fill_in(book, D=score) for book in drawn.workbooks], root)


def finish(root, **options):
    return bundong.confirm(workspace=root, scores=root.with_name("theirs.csv"), **options)


@pytest.mark.parametrize("size", range(1, 8))
@pytest.mark.parametrize("scripts", [1, 7, 20, 30])
def test_the_deal_is_even(size, scripts):
    panel = list("abcdefg"[:size])
    dealt = drawing.deal(panel, scripts)
    readings = Counter(reader for pair in dealt for reader in pair)
    assert [len(set(pair)) for pair in dealt] == [min(2, size)] * scripts
    assert max(readings.values()) - min(readings[reader] for reader in panel) <= 1


def test_only_new_entries_with_consent_are_drawn_and_they_go_in_blind(small, tmp_path):
    bundong.add(entries(tmp_path / "practice", {"p": text_of(20)}), small, practice=True)
    bundong.add(entries(tmp_path / "pool", {"p": text_of(21)}), small)
    bundong.review(entries(tmp_path / "last year", {"old": text_of(23)}, ["old"]), small)
    texts = {"good": text_of(1, "김서연"), "twin": text_of(2), "twin2": with_a_passage_of(3, 2)}
    texts |= {"refusing": text_of(4), "copy of it": text_of(4), "short": "가: 안녕\n나: 안녕\n"}
    texts |= {"practised": text_of(20), "pooled": with_a_passage_of(5, 21), "withheld": text_of(23)}
    drawn = bundong.confirm(entries(tmp_path / "inbox", texts, ["refusing"]), small)
    assert set(drawn_entries(small).values()) in ({"good", "twin"}, {"good", "twin2"})
    assert (drawn.drawn, drawn.eligible) == (2, 3) and "fewer than the 20" in drawn.notes[1]
    assert {row[0] for row in rows_of(drawn.workbooks[0])} == {"draw1-01", "draw1-02"}
    assert "김서연" not in "".join(open_workspace(small).pool.texts.values())
    record = (small / "runs/tries.jsonl").read_text("utf-8")
    assert not any(name in record for name in ("good", "twin", "kim", "김서연"))


def test_a_script_that_was_tried_is_not_drawn_after_it_has_left_dev(small, inbox):
    write(small / "golden/dev/scripts/S-1.txt", text_of(30))
    bundong.load_study(small, judge="theirs")
    take_out(small / "golden/dev", open_workspace(small).rubrics, ["S-1"])
    bundong.confirm(entries(inbox.with_name("other"), {"tried": text_of(30), "new": text_of(31)}), small)
    assert list(drawn_entries(small).values()) == ["new"]


def test_without_a_list_or_its_column_nobody_has_consented(small, inbox):
    write(inbox / "submissions.csv", "file,genre\n" + "".join(f"E-{n}.txt,comedy\n" for n in range(1, 7)))
    for _ in ("no column", "no list"):
        with pytest.raises(InputError, match="`consent`"):
            bundong.confirm(inbox, small)
        (inbox / "submissions.csv").unlink(missing_ok=True)
    assert not lines(small, "draw")


def test_the_draw_is_not_the_same_every_time(small, inbox):
    space = open_workspace(small)
    rows = [take_in(space, submission) for submission in read_sent(inbox).submissions]
    orders = {tuple(drawing.new_draw(space, rows, space.rubric(), "", 6).marks) for _ in range(5)}
    assert len(orders) > 1  # by chance, once in 720 ** 4 times


def test_an_open_draw_is_only_restored(small, inbox, tmp_path):
    first = bundong.confirm(inbox, small, count=3)
    texts, rows = open_workspace(small).pool.texts, rows_of(first.workbooks[0])
    typed = fill_in(first.workbooks[0], D=level).read_bytes()
    assert bundong.confirm(inbox, small, count=5).workbooks == first.workbooks
    assert first.workbooks[0].read_bytes() == typed
    for folder in ("golden/pool", "golden/private", "sheets"):
        shutil.rmtree(small / folder)
    with pytest.raises(InputError, match="cannot be left out"):
        finish(small)
    assert Counter(bundong.add(inbox, small).status) == {"refused": 3, "added": 3}
    with pytest.raises(InputError, match="lack its scripts draw1-01, draw1-02, draw1-03"):
        bundong.confirm(entries(tmp_path / "others", {"new": text_of(9)}), small)
    again = bundong.confirm(inbox, small)
    assert texts.items() < open_workspace(small).pool.texts.items() and rows_of(again.workbooks[0]) == rows
    assert len(lines(small, "draw")) == 1


def test_it_waits_for_its_readers_and_keeps_apart_from_the_pool(small, inbox, tmp_path, cli):
    bundong.add(entries(tmp_path / "pool", {"p": text_of(21)}), small)
    bundong.keygen(small, tmp_path / "key")
    drawn = bundong.confirm(inbox, small, count=3)
    assert {row[0] for row in rows_of(bundong.sheets("kim", small)[0])} == {"S-001"}
    with pytest.raises(InputError, match="while draw1 is out"):
        bundong.seal_pool(small)
    bundong.collect([fill_in(drawn.workbooks[0], D=level)], small)
    with pytest.raises(InputError, match=r"these:\n  lee owes 3 of 3: draw1-01 draw1-02 draw1-03$"):
        finish(small)
    rate(small, drawn)
    with pytest.raises(InputError, match="score draw1-01, draw1-02, draw1-03 under rubric"):
        bundong.confirm(workspace=small)
    with pytest.raises(InputError, match="draw1-03 has no row for dialogue, structure"):
        bundong.confirm((), small, scores=scores_file(tmp_path / "part.csv", ["draw1-01", "draw1-02"]))
    assert len(open_workspace(small).dev.ids) == 6
    done = json.loads(cli("confirm", "--scores", tmp_path / "theirs.csv", "--workspace", small, "--json").out)
    space = open_workspace(small)
    assert set(done["verdicts"]) == set(CRITERIA) and Path(done["report"]).exists()
    assert space.pool.ids == ["S-001"] and Counter(space.dev.sets.values()) == {"main": 6, "draw1": 3}
    assert space.frozen["script", "draw1-01"] == "draw1"
    assert bundong.confirm(inbox, small).eligible == 3


def test_scores_from_elsewhere_are_only_added(small, inbox, tmp_path):
    run = small / "runs/v1.0/theirs.csv"
    pd.read_csv(run).assign(batch="ours").to_csv(run, index=False)
    shutil.copy(run, run.with_name("other.csv"))
    write(small / "bundong.yaml", "judges:\n  both: {average: [theirs, baseline]}\n")
    before = bundong.run_judge(small, judge="theirs").study.run
    recipe = read_json(run.with_suffix(".json")) | {"made": "By our own tool."}
    write(
        run.with_suffix(".json"), json.dumps(recipe | {"format": 2, "answered": "2026-12-01T00:00:00+00:00"})
    )
    original = run.read_bytes()
    rate(small, bundong.confirm(inbox, small, judge="both", count=3))
    scores_file(tmp_path / "theirs.csv", ["S-1", *(f"E-{number}" for number in range(1, 7))], lambda _: 4)
    assert finish(small).report.parent.name == "both"
    assert len(list(small.glob("calibrations/**/certificate.html"))) == 1
    scores_file(tmp_path / "theirs.csv", drawn_entries(small), lambda _: 1)
    assert "never replaced" in finish(small).notes[0]
    after = bundong.load_study(small, judge="theirs").run
    assert list(after.rows.score) == [*before.rows.score, *[4] * 6]
    assert (after.made_by.made, after.made_by.answered[:10]) == ("By our own tool.", "2026-12-01")
    assert [path.read_bytes() for path in run.parent.glob("*.original")] == [original]
    assert bundong.load_study(small, judge="both").cells.judge.count() == 18
    assert bundong.load_study(small, judge="other").cells.judge.count() == 12


@pytest.mark.server
def test_a_model_is_asked_only_about_the_draw(small, inbox):
    with Loopback() as server:
        paid = bundong.run_judge(small, judge="mine", base_url=server.url, model="m").calls
        rate(
            small,
            bundong.confirm(inbox, small, count=3),
            lambda script, _: 2 * level(script) - 3 if level(script) > 2 else 1,
        )
        before = len(server.requests)
        with pytest.raises(InputError, match="Leave out --scores"):
            finish(small, judge="mine")
        bundong.confirm(workspace=small, judge="mine")
        bundong.confirm(workspace=small, judge="mine")
        assert len(server.requests) - before == paid / 2
    assert bundong.load_study(small, judge="mine").cells.judge.count() == 18


def with_own_prompt(root, server):
    write(root / "bundong.yaml", f"judges: {{mine: {{base_url: '{server.url}', model: m, prompt: own}}}}\n")


@pytest.mark.server
@pytest.mark.parametrize(("reviewer", "held_to_the_review"), [("mine", 3), ("theirs", 0)])
def test_a_draw_of_reviewed_entries_counts_for_newer_words(small, inbox, reviewer, held_to_the_review):
    with Loopback() as server:
        server.reply = lambda body: letter_for(body) if is_letter(body) else fair(body)
        with_own_prompt(small, server)
        write(small / "prompts/own.md", "{script}\n{criterion}")
        bundong.run_judge(small, judge="mine")
        scores = small.with_name("theirs.csv") if reviewer == "theirs" else None
        bundong.review(inbox, small, judge=reviewer, scores=scores)
        append(small / "prompts/own.md", "\nBe strict.")
        rate(small, bundong.confirm(inbox, small, count=3))
        bundong.confirm(workspace=small, judge="mine")
    assert bundong.load_study(small, judge="mine").evidence["dialogue"].deciding.n == 3
    foreseen = [line["foreseen"] for line in lines(small, "try") if line["criterion"] == "dialogue"]
    assert max(map(len, foreseen)) == held_to_the_review


@pytest.mark.server
def test_a_drawn_script_that_the_prompt_quotes_is_left_out(small, inbox):
    rate(small, bundong.confirm(inbox, small, count=3))
    line = max(open_workspace(small).pool.texts["draw1-01"].splitlines(), key=len)
    write(small / "prompts/own.md", f"As in: {line}\n{{script}}\n{{criterion}}")
    with Loopback() as server:
        with_own_prompt(small, server)
        bundong.confirm(workspace=small, judge="mine")
    look = bundong.load_study(small, judge="mine").evidence["dialogue"].deciding
    assert (look.n, look.charges.left_out) == (2, 1)


def shown(root):
    """The entries with a score or a rank, as each of a review's files has them."""
    folder = root / "reviews/submissions"
    sheet = openpyxl.load_workbook(folder / "overview.xlsx").active
    rows = read(folder / "overview.html").partition("<tbody>")[2].partition("</tbody>")[0].split("<tr>")[1:]
    views = [
        set(pd.read_csv(folder / "scores.csv").dropna(subset="score").script_id),
        {row[0] for row in sheet.iter_rows(min_row=2, values_only=True) if row[3] or row[5] or row[7]},
        {
            row.partition("</a>")[0].rpartition(">")[2]
            for row in rows
            if 'class="badge' in row.partition("</td>")[2]
        },
        {page.stem for page in folder.glob("jurors/*") if 'class="score"' in read(page)},
    ]
    assert all(view == views[0] for view in views)
    return views[0]


def test_a_review_hides_the_drawn_and_only_two_ways_lead_out_of_a_draw(small, inbox, tmp_path):
    write(small / "bundong.yaml", "purposes:\n  reading: {dialogue: 1}\n")
    bundong.review(inbox, small, scores=tmp_path / "theirs.csv", purposes=["reading"])
    everyone = shown(small)
    drawn = bundong.confirm(inbox, small, count=4)
    names = drawn_entries(small)
    assert len(everyone) == 6 and shown(small) == everyone - set(names.values())
    assert "scores of 4 of them" in drawn.notes[1]
    assert (
        set(bundong.review(inbox, small).ranks.dropna().index)
        == shown(small)
        == everyone - set(names.values())
    )
    bundong.decide(names["draw1-01"], "withdraw", "김", "asked to", workspace=small)
    assert list(bundong.confirm(inbox, small).readings.readings) == [3, 3]
    rate(small, drawn, lambda script, _: "cannot judge" if script == "draw1-02" else level(script))
    assert "1 withdrawn, and 1 that no reader could judge" in finish(small).notes[1]
    assert [(line["withdrawn"], line["unjudged"]) for line in lines(small, "draw_closed")] == [(1, 1)]
    assert open_workspace(small).dev.in_set("draw1").ids == ["draw1-03", "draw1-04"]
    assert shown(small) == everyone - {names["draw1-01"]}
    assert bundong.load_study(small).evidence["dialogue"].deciding.charges.left_out == 2


@pytest.mark.parametrize("way", ["withdrawn", "cannot judge", "one criterion", "unscored"])
def test_a_draw_that_is_passed_over_stays_left_out(small, inbox, tmp_path, way):
    bundong.review(inbox, small, scores=tmp_path / "theirs.csv")
    drawn = bundong.confirm(inbox, small, count=2)
    first = list(drawn_entries(small).values())
    for entry in first if way == "withdrawn" else ():
        bundong.decide(entry, "withdraw", "김", "asked to", workspace=small)
    unjudged = {"cannot judge": CRITERIA, "one criterion": CRITERIA[:1]}.get(way, ())
    if way != "withdrawn":
        rate(small, drawn, lambda script, one: "cannot judge" if one.lower() in unjudged else level(script))
    blank = first if way == "unscored" else ()
    everyone = [f"E-{number}" for number in range(1, 7)]
    scores_file(tmp_path / "theirs.csv", everyone, lambda entry: "" if entry in blank else level(entry))
    finish(small)
    rate(small, bundong.confirm(inbox, small, count=2))
    certificate = read(finish(small).report.with_name("certificate.html"))
    look = bundong.load_study(small).evidence["dialogue"].deciding
    assert (look.n, look.charges.left_out) == (8, 2) and "not in yet" not in certificate
    assert ("2 more were drawn" in certificate) == (way in ("withdrawn", "cannot judge"))


def test_two_lost_readings_count_as_one_script_left_out(small, inbox):
    first, second = bundong.confirm(inbox, small, count=5).workbooks
    bundong.collect([fill_in(first, D=level), fill_in(second, D=lambda *_: "cannot judge")], small)
    finish(small)
    look = bundong.load_study(small).evidence["dialogue"].deciding
    assert (look.n, look.charges.left_out) == (11, 2)


def test_readings_that_nobody_takes_over_are_lost_too_and_the_certificate_says_so(small, inbox):
    first, second = bundong.confirm(inbox, small, count=4).workbooks
    bundong.collect([fill_in(first, D=level)], small)
    bundong.sheets((), small, retire=second.stem)
    certificate = read(finish(small).report.with_name("certificate.html"))
    look = bundong.load_study(small).evidence["dialogue"].deciding
    assert (look.n, look.charges.left_out) == (10, 2)
    assert "4 of them had only one reader" in certificate and "Two jurors" not in certificate


def test_the_certificate_tells_of_the_entries_that_could_not_be_drawn(small, inbox):
    bundong.add(sorted(inbox.glob("*.txt"))[:2], small, practice=True)
    rate(small, bundong.confirm(inbox, small, count=3))
    assert "2 other entries could not be drawn" in read(finish(small).report.with_name("certificate.html"))


@pytest.mark.parametrize(
    ("where", "when", "passed_over"),
    [
        ("practice", "after", 2),
        ("pool", "after", 2),
        ("twins", "after", 2),
        ("practice", "before", 0),
        ("pool", "before", 0),
        ("pool", "before, and taken out after", 0),
    ],
)
def test_entries_that_are_kept_out_of_a_draw_after_their_review_count_against_the_judge(
    small, inbox, where, when, passed_over
):
    parked = sorted(inbox.glob("*.txt"))[:2]
    if where == "twins":
        parked = entries(inbox.with_name("twins"), {f"T-{n}": with_a_passage_of(20 + n, n) for n in (1, 2)})
    if when != "after":
        bundong.add(parked, small, practice=where != "pool")
    bundong.review(inbox, small, scores=small.with_name("theirs.csv"))
    if when == "after":
        bundong.add(parked, small, practice=where != "pool")
    elif "taken out" in when:
        shutil.rmtree(small / "golden/pool")
    drawn = bundong.confirm(inbox, small)
    assert drawn.drawn == 4 and any("set aside" in note for note in drawn.notes) == bool(passed_over)
    rate(small, drawn)
    finish(small)
    look = bundong.load_study(small).evidence["dialogue"].deciding
    assert (look.n, look.charges.passed_over) == (10, passed_over)


def test_reviewed_entries_that_a_new_limit_shuts_out_are_passed_over(small, inbox):
    write(inbox / "E-1.txt", text_of(1, "김서연") + text_of(40) + text_of(41))
    bundong.review(inbox, small, scores=small.with_name("theirs.csv"))
    write(small / "bundong.yaml", f"limits: {{min_characters: {int(1.5 * len(text_of(2)))}}}\n")
    assert bundong.confirm(inbox, small).drawn == 1
    assert len(lines(small, "draw")[0]["passed_over"]) == 5


@pytest.mark.parametrize(("is_reviewed", "eligible"), [(True, 6), (False, 2)])
def test_a_folder_of_some_reviewed_entries_is_drawn_with_the_others(small, inbox, is_reviewed, eligible):
    if is_reviewed:
        bundong.review(inbox, small, scores=small.with_name("theirs.csv"))
    liked = entries(inbox.with_name("liked"), {f"E-{n}": text_of(n, "김서연") for n in (1, 2)})
    drawn = bundong.confirm(liked, small)
    assert (drawn.drawn, drawn.eligible) == (eligible, eligible)
    assert "김서연" not in "".join(open_workspace(small).pool.texts.values())
    rate(small, drawn)
    finish(small)
    assert bundong.load_study(small).evidence["dialogue"].deciding.n == 6 + eligible


@pytest.mark.parametrize(("is_admitted", "passed_over", "would_add"), [(True, 6, 0), (False, 0, 2)])
def test_a_sealed_entry_is_charged_only_if_it_was_picked(small, inbox, is_admitted, passed_over, would_add):
    texts = {f"G-{number}": text_of(10 + number) for number in range(1, 7)}
    golden = entries(inbox.with_name("golden"), texts)
    scores = scores_file(inbox.with_name("of golden.csv"), texts)
    if is_admitted:
        bundong.review(golden, small, scores=scores)
    bundong.add(golden, small)
    books = bundong.sheets(["kim", "lee"], small)
    bundong.collect([fill_in(book, D=lambda *_: 3) for book in books], small)
    bundong.keygen(small, inbox.with_name("keys") / "theatre.key")
    bundong.seal_pool(small, holdout=2)
    if not is_admitted:
        bundong.review(golden, small, scores=scores)
    bundong.confirm([inbox, golden], small)
    assert len(lines(small, "draw")[0]["passed_over"]) == passed_over
    assert sum(bundong.load_study(small).evidence["dialogue"].sealed.values()) == would_add


def test_only_the_latest_version_of_an_entry_is_drawn(small, inbox):
    scores = small.with_name("theirs.csv")
    bundong.review(inbox, small, scores=scores)
    write(inbox / "E-1_수정.txt", text_of(1, "김서연") + "\n미자: 마지막으로 고친 대사.\n")
    append(inbox / "submissions.csv", "E-1_수정.txt,yes\n")
    bundong.review(inbox, small, scores=scores)
    drawn = bundong.confirm(inbox, small)
    assert (drawn.drawn, drawn.eligible) == (6, 6)
    assert "마지막으로 고친 대사" in "".join(open_workspace(small).pool.texts.values())


def test_the_office_is_told_that_an_admitted_entry_cannot_certify(small, inbox, caplog):
    bundong.add(entries(inbox.with_name("unseen"), {"new": text_of(30)}), small)
    bundong.review(inbox, small, scores=small.with_name("theirs.csv"))
    assert "not certify" not in caplog.text
    bundong.admit(["E-1"], small)
    assert "not certify" in caplog.text


def test_an_entry_without_consent_is_not_drawn_from_a_review(small, inbox):
    texts = {f"E-{number}": text_of(number, "김서연") for number in range(1, 7)}
    bundong.review(entries(inbox, texts, ["E-5", "E-6"]), small, scores=small.with_name("theirs.csv"))
    bundong.decide("E-4", "withdraw", "김", "asked to", workspace=small)
    bundong.confirm(entries(inbox.with_name("liked"), {"E-1": texts["E-1"]}), small)
    assert set(drawn_entries(small).values()) == {"E-1", "E-2", "E-3"}


def test_consent_that_is_taken_back_or_a_lost_text_does_not_block_the_draw(small, inbox):
    drawn = bundong.confirm(inbox, small, count=3)
    names = drawn_entries(small)
    write(
        inbox / "submissions.csv",
        read(inbox / "submissions.csv").replace(
            f"{names['draw1-01']}.txt,yes", f"{names['draw1-01']}.txt,no"
        ),
    )
    bundong.review(inbox, small)
    shutil.rmtree(small / "golden/pool")
    (inbox / f"{names['draw1-02']}.txt").unlink()
    with pytest.raises(InputError, match="lack its scripts draw1-02,"):
        bundong.confirm(inbox, small)
    rate(small, drawn, lambda script, _: "cannot judge" if script == "draw1-02" else level(script))
    assert "1 withdrawn, and 1 that no reader could judge" in finish(small).notes[1]


def as_finished(root):
    """A run's recipe may still stand under its next name, where it is read all the same."""
    files = {
        name: content for name, content in state(root).items() if ".json" not in name or "golden" in name
    }
    space = open_workspace(root)
    return (
        files,
        len(lines(root, "draw_closed")),
        bool(space.stored_run(space.rubric(), "theirs").made_by.answered),
    )


def test_drawing_survives_a_kill(small, inbox, monkeypatch):
    monkeypatch.setattr(drawing, "CHANCE", Repeating())
    survives_any_interruption(small, lambda: bundong.confirm(inbox, small, count=2), "kill")


def test_finishing_survives_a_kill(small, inbox, monkeypatch):
    monkeypatch.setattr("bundong.confirming.refresh_report", lambda *_: Report(small, {}))
    monkeypatch.setattr("bundong.confirming.keep_calibration", lambda *_: small)
    rate(small, bundong.confirm(inbox, small, count=2))
    survives_any_interruption(small, lambda: finish(small), "kill", as_finished)


def test_the_manual_leads_from_a_tuned_criterion_to_met(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(drawing, "CHANCE", random.Random(0))
    monkeypatch.chdir(tmp_path)
    standings = []
    for block in re.findall(r"(?ms)^```sh\n(.*?)^```", section("methodologist", "Confirm")):
        for program, *words in (shlex.split(line, comments=True) for line in block.splitlines()):
            if program == "cd":
                monkeypatch.chdir(*words)
            elif program == "python":
                runpy.run_path(*words, run_name="__main__")
            else:
                result = cli(*words)
                assert result.code == 0, result.err
                if found := re.search(r"(?m)^structure: (\w+)", result.out):
                    evidence = read_json(Path("reports/v1.1/good/run.json"))["evidence"]["structure"]
                    standings.append((found[1], evidence["counted"], evidence["tuned"]))
        if standings[-1][0] != "undecided":
            break
    assert standings[0] == ("undecided", 0, True)
    assert standings[-1] in [("met", 20, True), ("met", 50, True)]
    print(standings)
