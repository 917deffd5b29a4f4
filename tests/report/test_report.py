"""The report and the notebooks, as a user gets them."""

import json
import re
import string
import subprocess
import sys

import pandas as pd
import pytest

import bundong
from bundong.messages import catalogue
from bundong.tabular.writing import csv_text, unguard
from bundong.text import occurs, squeeze
from support.places import REPOSITORY


def write_scores(root, rationale="", score=lambda n: 6 - min(n, 5)):
    rows = [(f"S-{n}", one, score(n), rationale) for n in range(1, 7) for one in ("dialogue", "structure")]
    (root / "runs/v1.0").mkdir(parents=True, exist_ok=True)
    table = pd.DataFrame(rows, columns=["script_id", "criterion", "score", "rationale"])
    table.to_csv(root / "runs/v1.0/other.csv", index=False)


def page_of(root, **options):
    return bundong.write_report(bundong.load_study(root, **options), root).path.read_text(encoding="utf-8")


def test_calibrate_writes_the_report_with_this_python_whatever_kernels_exist(
    demo, cli, tmp_path, monkeypatch
):
    stray = tmp_path / "jupyter/kernels/python3"
    stray.mkdir(parents=True)
    (stray / "kernel.json").write_text('{"argv": ["false"], "display_name": "x", "language": "python"}')
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    with (demo / "bundong.yaml").open("a") as settings:
        settings.write("bars: {qwk: 0.9999}\n")
    result, folder = cli("calibrate", "--workspace", demo, "--strict"), demo / "reports/v1.0/recorded"
    assert (result.code, result.out.splitlines()[-1]) == (1, str(folder / "report.html"))
    assert len(list(folder.glob("notebooks/*.ipynb"))) == 5
    assert "baseline_qwk" in set(pd.read_csv(folder / "tables/agreement.csv").statistic)
    assert len(json.loads((folder / "run.json").read_bytes())["prompt_hash"]) == 64
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert page.index("희곡은 모델이 썼고") < page.index("<table")
    assert all(address.startswith("data:") for address in re.findall(r'(?:src="|href="|url\()([^")]*)', page))
    assert not re.search("accuracy|정확도|<script", page)


def test_markup_and_formulas_in_a_rationale_stay_text(small):
    write_scores(small, "=1+1 <script>alert(1)</script>")
    page = page_of(small)
    assert "&lt;script&gt;alert(1)" in page
    assert "<script" not in page
    assert ",'=1+1" in (small / "reports/v1.0/other/tables/worst_misses.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("text", ["=a", "'=a", "'quoted", "-", "-3", "+82 2", "@a", "plain"])
def test_guarded_text_reads_back_as_it_was(text):
    assert unguard(csv_text(pd.DataFrame({"a": [text]})).split("\n")[1]) == text


def test_a_failed_gate_its_override_and_unscored_cells_come_first(small):
    write_scores(small, score=lambda n: "" if n == 1 else 9 if n == 2 else 3)
    (small / "bundong.yaml").write_text("bars: {human_alpha: 0.999}")
    top = page_of(small, override_gate="only a <pilot>").partition("<h2>")[0]
    assert "The human gate failed on 2 of 2" in top
    assert "only a &lt;pilot&gt;" in top
    assert "4 of 12 cells are unscored" in top


def test_a_run_with_no_score_and_a_lone_rater_still_gets_a_report(small):
    write_scores(small, score=lambda n: "")
    ratings = small / "golden/dev/ratings.csv"
    ratings.write_text(re.sub(r".*,lee,.*\n", "", ratings.read_text()))
    assert "reliability of the reference is unknown" in page_of(small)


def test_the_baseline_and_a_file_from_elsewhere_end_as_run_files(small, cli, tmp_path):
    (tmp_path / "theirs.tsv").write_text(
        "대본\tDialogue\tStructure\n" + "".join(f"S-{n}\t2.5\t4\n" for n in range(1, 7))
    )
    for judge, name in (("baseline", "baseline"), (tmp_path / "theirs.tsv", "theirs")):
        assert cli("judge", "--workspace", small, "--judge", judge).code == 0
        assert pd.read_csv(small / f"runs/v1.0/{name}.csv").score.count() == 12


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("scale: [1, 5]", "scale: [5, 1]", "criteria > #1 > scale"),
        ("question:", "qestion:", "unknown key"),
        ("2: Voices", "3: Voices", "line 11: 3 is given twice"),
        ("5: The", "6: The", "level 6 is outside"),
        ("id: structure", "id: dialogue", "shares its id"),
        ("version: v1.0", "version: v1.1", "Make the two names the same"),
    ],
)
def test_a_faulty_rubric_is_refused_with_its_place(small, cli, old, new, message):
    rubric = small / "rubrics/v1.0.yaml"
    rubric.write_text(rubric.read_text().replace(old, new, 1))
    result = cli("judge", "--workspace", small, "--judge", "baseline")
    assert result.code == 2
    assert message in result.err
    assert "v1.0.yaml" in result.err


def test_a_version_stays_text(small):
    (small / "rubrics/1.10.yaml").write_text("version: 1.10\ncriteria: [{id: 007, scale: yes/no}]")
    rubric = bundong.load_ratings(small, "1.10").rubric
    assert (rubric.version, rubric.criteria[0].id, rubric.criteria[0].scale) == ("1.10", "007", (0, 1))


def test_every_quote_in_the_demo_is_in_its_play():
    study = bundong.load_study(REPOSITORY)
    texts = {script: squeeze(text) for script, text in study.golden.texts.items()}
    for table in (study.golden.ratings, study.run.rows):
        assert len(table) == 240
        assert all(
            occurs(one, texts[row.script_id]) for row in table.itertuples() for one in row.quote.split("\n")
        )


def test_each_message_has_both_languages_and_the_same_blanks():
    for key, pair in catalogue().items():
        english, korean = ({name for _, name, _, _ in string.Formatter().parse(one) if name} for one in pair)
        assert english == korean, key


def test_changing_one_rating_fails_nbval(demo):
    notebook = demo / "notebooks/02_rater_agreement.ipynb"
    notebook.write_bytes((REPOSITORY / "notebooks" / notebook.name).read_bytes())
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", notebook]
    (demo / "golden/frozen.json").unlink()  # or the notebook would stop before its figures
    ratings = demo / "golden/dev/ratings.csv"
    table = pd.read_csv(ratings)
    table.loc[0, "score"] = table.score[0] % 5 + 1
    table.to_csv(ratings, index=False)
    result = subprocess.run(command, cwd=demo, capture_output=True, text=True)
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout
