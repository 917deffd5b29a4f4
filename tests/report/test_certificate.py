"""The one page for outsiders, and what every page says of its rule and its origin."""

import io
import re
from datetime import date, timedelta
from pathlib import Path

import pandas as pd
import pypdf
import pytest

import bundong
from bundong.holdout.checking import KEY_VARIABLE
from bundong.messages import catalogue
from bundong.study.settings import Bars
from support.reports import badges, first_screen, read, shown, words, write_scores


def certificate(root, **options):
    return bundong.write_report(bundong.load_study(root, **options), root).path.with_name("certificate.html")


@pytest.mark.slow
def test_it_holds_the_standing_and_the_check_and_nothing_private(simulated, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, read(simulated / "golden/holdout/demo-key.txt"))
    study = bundong.run_judge(simulated, override_gate="비밀 사유").study
    path = certificate(simulated)
    assert "아직 점검하지 않았습니다" in read(path)
    of_another_judge = certificate(simulated, judge="poor")
    bundong.check_holdout(simulated, reason="다른 비밀")
    page = re.sub(r"url\(data:[^)]*\)", "", read(path))
    assert "지금까지 1번" in read(of_another_judge)
    golden = study.golden
    private = [*golden.ids, *golden.column("title").values(), *golden.panel, *golden.ratings.quote, "비밀"]
    assert [text for text in private if text in page] == [] and "href" not in page
    assert badges(page) == list(bundong.analysis.summary(bundong.load_study(simulated)).verdict)
    expiry = date.fromisoformat(study.made_by.answered[:10]) + timedelta(days=92)
    for part in (
        "대본 10편으로",
        "판정을 진행했습니다",
        "희극 5",
        str(expiry),
        study.rubric.fingerprint,
        study.run.fingerprint,
    ):
        assert part in words(page)
    bundong.compare("v1.0/poor", "v1.0/good", simulated)
    bundong.review(simulated / "examples/submissions", simulated)
    for written in simulated.rglob("*.html"):
        assert "모의 실험 자료" in read(written) or "This study is simulated" in read(written)
        shows_verdicts = written.parent.name != "writers" and written.name != "office.html"
        assert ("다른 기준에 뚜렷이 못 미치는" in read(written)) == shows_verdicts, written


def test_each_warning_of_the_first_screen_has_fixed_words():
    sources = "".join(map(read, (Path(bundong.__file__).parent / "report").glob("*.py")))
    codes = set(re.findall(r'Notice\(\s*"(\w+)"', sources))
    assert len(codes) > 15 and {f"certificate.warning.{code}" for code in codes} <= set(catalogue())


@pytest.mark.parametrize(("language", "criteria"), [("ko", 4), ("en", 4), ("ko", 14), ("en", 14)])
def test_it_prints_on_one_page(small, browser, language, criteria):
    names = [
        f"Originality in form and structure {n}" if language == "en" else f"대사의 자연스러움 {n}"
        for n in range(criteria)
    ]
    listed = ", ".join(f"{{id: {name}, scale: 1-5}}" for name in names)
    (small / "rubrics/v1.0.yaml").write_text(f"{{version: v1.0, language: {language}, criteria: [{listed}]}}")
    cells = [(f"S-{n}", name, n % 5 + 1) for n in range(1, 7) for name in names]
    table = pd.DataFrame(cells, columns=["script_id", "criterion", "score"])
    raters = [table.assign(rater="kim"), table.assign(rater="lee", score=table.score.to_numpy()[::-1])]
    pd.concat(raters).to_csv(small / "golden/dev/ratings.csv", index=False)
    (small / "runs/v1.0").mkdir(parents=True)
    table[1:].to_csv(small / "runs/v1.0/other.csv", index=False)
    (small / "bundong.yaml").write_text("simulated: true")
    page = browser.new_page()
    page.goto(certificate(small, override_gate="a pilot").as_uri())
    assert page.locator(".alarm, .notice").count() >= 5
    assert len(pypdf.PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages) == 1


def test_a_run_with_no_usable_reply_says_so_and_exits_1(small, cli, caplog):
    write_scores(small, score=lambda n: 9 if n < 5 else "")
    result = cli("calibrate", "--workspace", small)
    assert result.code == 1 and "undecided" not in result.out
    assert "12 of 12 cells are unscored: Score off the scale (8); No score was given (4)" in caplog.text
    assert "gave no usable score" in first_screen(small / "reports/v1.0/other/report.html")


def test_yes_no_has_no_within_one_and_a_mean_says_when_it_leaves_a_criterion_out(small):
    (small / "rubrics/v1.0.yaml").write_text(
        "{version: v1.0, criteria: [{id: a, scale: 0-1}, {id: b, scale: 0-1}]}"
    )
    rows = [(f"S-{n}", one, n % 2 if one == "a" else 1) for n in range(1, 7) for one in "ab"]
    table = pd.DataFrame(rows, columns=["script_id", "criterion", "score"])
    pd.concat([table.assign(rater=name) for name in ("kim", "lee")]).to_csv(
        small / "golden/dev/ratings.csv", index=False
    )
    study = bundong.run_judge(small, judge="baseline").study
    page = words(shown(study, lambda: bundong.show.statistics(["exact", "adjacent", "spearman"])))
    assert "Within one" not in page and "Same level: judge" in page
    assert "Mean of 1 criteria" in page and "Mean of 2 criteria" not in page


@pytest.mark.slow
def test_it_owns_up_to_moved_bars_and_to_scores_of_unknown_date(simulated):
    with (simulated / "bundong.yaml").open("a", encoding="utf-8") as settings:
        settings.write("bars: {qwk: 0.4}\nissuer: 극장 <b>\n")
    path = certificate(simulated)
    assert "qwk 0.7 → 0.4" in read(path.with_name("report.html"))
    assert all("(낮춘 기준)" in read(page) for page in (path, simulated / "reports/index.html"))
    for part in ("기본 판정 기준을 바꾸었으므로", "다른 곳에서 매긴 점수", "극장 &lt;b&gt;"):
        assert part in read(path)


@pytest.mark.parametrize(
    ("bars", "expected"),
    [({}, False), ({"qwk": 0.8, "gap": 0.05}, False), ({"human_alpha": 0.6}, True), ({"gap": 0.2}, True)],
)
def test_only_easier_bars_are_lowered(bars, expected):
    assert Bars(**bars).are_lowered == expected
