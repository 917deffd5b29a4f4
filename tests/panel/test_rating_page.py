"""The rating page in a real browser, with the network off."""

import shutil

import pandas as pd
import pytest

import bundong
from bundong import InputError
from support.jurors import as_pool
from support.pools import append, write
from support.reports import read

HOSTILE = "</script><script>window.hit = 1</script><img src=x onerror='window.hit = 1'><!--"
CHOSEN = "[aria-pressed=true]"


@pytest.fixture
def pool(small):
    (small / "golden/dev/ratings.csv").unlink()
    for play in (small / "golden/dev/scripts").iterdir():
        append(play, f"정임: {HOSTILE}\n")
    bundong.sheets(["kim", "lee"], as_pool(small))
    return small


@pytest.fixture
def visit(browser, pool, tmp_path):
    """Opens a page in a browser profile that is kept on disk. Closing its context closes that browser."""
    opened = []

    def open_page(name="kim.html", profile="first"):
        context = browser.browser_type.launch_persistent_context(
            tmp_path / profile, executable_path=shutil.which("chromium"), offline=True
        )
        opened.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: pytest.fail(str(error)))
        page.goto((pool / "sheets/v1.0" / name).as_uri())
        return page

    yield open_page
    for context in opened:
        context.close()


def save(page, folder):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def load(page, path):
    page.set_input_files("#file", path)
    page.wait_for_selector(f"#message:has-text('{path.name}')")
    return page.inner_text("#message")


def drag_over_two_speeches(page):
    first, second = (page.locator("#reader p.speech").nth(number).bounding_box() for number in (0, 1))
    page.mouse.move(first["x"] + 1, first["y"] + first["height"] / 2)
    page.mouse.down()
    page.mouse.move(second["x"] + second["width"] - 1, second["y"] + second["height"] / 2, steps=4)
    page.mouse.up()
    return "\n".join(page.locator("#reader p.speech").all_inner_texts()[:2])


@pytest.mark.slow
def test_work_outlives_a_reload_a_restart_and_a_move_and_is_collected_whole(visit, pool, tmp_path):
    page = visit()
    page.click("#close-help")
    assert HOSTILE in page.inner_text("#reader") and page.evaluate("window.hit") is None
    quote = drag_over_two_speeches(page)
    page.click(".criterion.active [data-score='4']")
    page.keyboard.press("r")
    page.keyboard.type("Two voices, 1 and 2.")
    for key in ("Escape", "Enter", "x", "Enter", "2"):
        page.keyboard.press(key)
    page.reload()
    assert page.inner_text("#progress") == "3 of 12 done"
    page.context.close()

    colleague = visit("lee.html")
    assert colleague.inner_text("#progress") == "0 of 12 done" and not colleague.locator(CHOSEN).count()
    colleague.context.close()

    page = visit()
    assert page.locator(CHOSEN).get_attribute("data-score") == "2"
    halfway = save(page, tmp_path)
    elsewhere = visit(profile="second")
    assert elsewhere.inner_text("#progress") == "0 of 12 done"
    load(elsewhere, halfway)
    elsewhere.keyboard.press("n")
    for key in ["3"] + ["Enter", "5"] * 8:
        elsewhere.keyboard.press(key)
    done = bundong.collect(save(elsewhere, tmp_path), pool)
    assert (done.added, done.notes, list(done.owed.owed)) == (12, [], [0, 12])
    stored = pd.read_csv(pool / "golden/pool/ratings.csv")
    assert sorted(stored.score.fillna(0)) == [0, 2, 3, 4] + [5] * 8
    assert stored.dropna(subset="quote")[["score", "quote", "rationale"]].to_numpy().tolist() == [
        [4, quote, "Two voices, 1 and 2."]
    ]


@pytest.mark.slow
def test_a_file_of_another_rater_batch_or_rubric_is_refused_by_name(visit, pool, tmp_path):
    page = visit()
    page.keyboard.press("3")
    saved = save(page, tmp_path)
    assert "another rater's" in load(visit("lee.html", "second"), saved)

    play = pool / "golden/pool/scripts" / f"{page.evaluate('play.id')}.txt"
    before = read(play)
    write(play, before + "병구: 다른 대본이다.\n")
    page.goto(bundong.sheets("kim", pool)[0].with_suffix(".html").as_uri())
    assert "another batch" in load(page, saved)
    with pytest.raises(InputError, match=f"{saved.name}: it is from another batch"):
        bundong.collect(saved, pool)

    write(play, before)
    write(pool / "rubrics/v1.0.yaml", read(pool / "rubrics/v1.0.yaml").replace("rarely", "seldom"))
    page.goto(bundong.sheets("kim", pool)[0].with_suffix(".html").as_uri())
    assert "another version of the rubric" in load(page, saved) and not page.locator(CHOSEN).count()
    with pytest.raises(InputError, match=f"{saved.name}: it holds an older wording"):
        bundong.collect(saved, pool)


def test_it_says_so_when_the_browser_cannot_save_and_still_gives_a_file(browser, pool, tmp_path):
    page = browser.new_page()
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.goto((pool / "sheets/v1.0/kim.html").as_uri())
    page.keyboard.press("3")
    assert page.is_visible("#cannot-save") and bundong.collect(save(page, tmp_path), pool).added == 1


def test_a_follow_up_page_takes_a_rationale_and_no_score(browser, small, tmp_path):
    page = browser.new_page()
    page.goto(bundong.sheets("kim", small, follow_up=True)[0].with_suffix(".html").as_uri())
    for key in "15r":
        page.keyboard.press(key)
    page.keyboard.type("They all speak alike.")
    before = bundong.collect(workspace=small).owed.without_rationale.sum()
    done = bundong.collect(save(page, tmp_path), small)
    assert (done.added, done.owed.without_rationale.sum()) == (0, before - 1)
