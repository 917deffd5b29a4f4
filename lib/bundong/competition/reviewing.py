"""New submissions, from files to pages for jurors and writers, and the record."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Unpack

from bundong.competition import scoring
from bundong.competition.archiving import open_archive
from bundong.competition.arrivals import take_in_all
from bundong.competition.finalists import read_finalists
from bundong.competition.leaving import bring_up_to_date
from bundong.competition.overlaps import find_similar
from bundong.competition.publishing import publishing
from bundong.competition.register import Register, open_register, open_reviews
from bundong.competition.results import Review
from bundong.competition.tables import purpose_weights
from bundong.errors import InputError
from bundong.files import file_name, on_disk
from bundong.judge.choosing import named_judge
from bundong.judge.client.embedding import Embedder
from bundong.judge.options import ModelOptions, require_known, to_remember, with_defaults
from bundong.study.golden import Golden
from bundong.study.manuscripts import receive
from bundong.study.opening import Folder, open_workspace
from bundong.study.profiles import Embeddings
from bundong.study.ratings import Vocabulary
from bundong.study.rubric import Rubric
from bundong.study.runs import read_run
from bundong.study.submission_list import Paths, as_paths
from bundong.study.workspace import Workspace
from bundong.tables.scores import Names
from bundong.text import fingerprint, one_or_many

log = logging.getLogger("bundong")


def review(
    files: Paths = (),
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    name: str = "submissions",
    listing: str | Path | None = None,
    purposes: Sequence[str] = (),
    scores: str | Path | None = None,
    *,
    stage: str = "final",
    finalists: str | Path | None = None,
    **options: Unpack[ModelOptions],
) -> Review:
    """Add submissions to a competition's register, take them through the layers, and write its pages.

    The review remembers its entries, rubric, judge, purposes and finalists. Nothing is paid for twice.

    Args:
        files: Scripts, or folders of them. With none, it only goes on with the entries that it has.
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the review's own, else the one in `bundong.yaml`, else the newest.
        judge: Default: the review's own, else the one in `bundong.yaml`. With none, no model is called.
        name: The folder under `reviews/`.
        listing: The submission list. Default: `submissions.csv` among the files.
        purposes: Also rank by these weights from `bundong.yaml`.
        scores: The scores of a judge that is run elsewhere.
        stage: `working` scores only the quick criteria; `final` all.
        finalists: A folder of past finalists. Entries below all of them, for the first purpose, are marked.
        **options: How a model is asked, such as `model` or `budget`. See `help(bundong.ModelOptions)`.

    Returns:
        The overview's `path`, the zip `for_jurors`, the page `for_the_office`, the `record`,
        the `scores`, the `funnel`, and whether it is `finished`.

    Example:
        >>> bundong.review("examples/submissions", judge="baseline").record
    """
    require_known(options)
    space = open_workspace(workspace)
    paths = as_paths(files)
    sent = receive(space, paths, listing)
    sent.submissions[:] = [own for own in sent.submissions if not _is_output(space, own.path)]
    others = open_reviews(space)
    if file_name(name, "a review") not in others:
        hint = f" To go on with {' or '.join(others)}, give its --name." if others else ""
        if not sent.submissions:
            raise InputError(
                f"There is no script among these files. Name the scripts, or their folder.{hint}"
            )
        if others:
            log.warning("This starts a new review, %s.%s", name, hint)
    stop = None
    with open_register(space, name) as register, publishing(register) as results:
        marks = register.marks
        judge = judge or (Path(scores).stem if scores else marks.judge or space.settings.judge)
        judge = judge or ("judge" if options.get("base_url") else "")
        if judge == marks.judge:
            options = with_defaults(options, marks.options)
        chosen = space.rubric(rubric or (marks.rubric if marks.judge else None))
        chosen.at_stage(stage)  # which refuses a misspelt one before anything is changed
        past = _set_reading_order(register, chosen, one_or_many(purposes), finalists)

        take_in_all(register, sent, [path for path in paths if path.is_dir()])
        bring_up_to_date(register)
        try:
            _find_similar(register, _embeddings_beside(space, judge, options))
            _score(register, chosen, judge, options if judge else {}, stage, scores, past)
        except InputError as error:  # what the first layers found is still worth its pages
            stop = error
    if stop:
        raise stop
    return results[0]


def _embeddings_beside(space: Workspace, judge: str, options: ModelOptions) -> Embeddings | None:
    """At the judge's own service, so that no further party receives a script."""
    with suppress(InputError):  # it is no model, or the scoring will say what is wrong
        profile = space.settings.profile(judge, base_url=options.get("base_url"), model=options.get("model"))
        if model := profile.serviced_by.embedding_model:
            return Embeddings(
                model=model, **profile.model_dump(include={"base_url", "api_key_env", "key_kind"})
            )
    return None


def _find_similar(register: Register, by_default: Embeddings | None) -> None:
    """A model that nobody asked for must not stop the review."""
    space = register.space
    if space.settings.embeddings or not by_default:
        with open_archive(space) as archive:
            find_similar(register, archive)
        return
    try:
        with open_archive(space, by_default) as archive:
            if len(archive.store.embedded(Embedder(by_default).name)) < len(archive.store.works()):
                note = "For similar works, the archive goes to %s too. `embeddings: off` stops that."
                log.warning(note, by_default.base_url)
                archive.embed_the_rest()
            find_similar(register, archive)
    except InputError as error:
        log.warning("Similar works were not looked for. %s", error)


def _is_output(space: Workspace, path: Path) -> bool:
    return space.root / "reviews" in path.resolve().parents


def _set_reading_order(
    register: Register, rubric: Rubric, purposes: list[str], finalists: str | Path | None
) -> Golden | None:
    """Gives the finalists, unless their folder has gone since they were scored."""
    space, state = register.space, register.facts
    for purpose in purposes:
        purpose_weights(space, rubric, purpose)
    state.purposes = purposes or [
        purpose for purpose in state.purposes if _still_fits(space, rubric, purpose)
    ]
    if finalists and not state.purposes:
        raise InputError("--finalists needs a --purpose, whose weights put the scripts in one order.")
    state.finalists = register.place_of(Path(finalists)) if finalists else state.finalists
    folder = on_disk(space.root / state.finalists)
    return (
        read_finalists(space, rubric, folder) if finalists or (state.finalists and folder.exists()) else None
    )


def _still_fits(space: Workspace, rubric: Rubric, purpose: str) -> bool:
    try:
        return bool(purpose_weights(space, rubric, purpose))
    except InputError as error:
        log.warning("The rank is dropped. %s", error)
        return False


def _score(
    register: Register,
    rubric: Rubric,
    name: str,
    options: ModelOptions,
    stage: str,
    scores: str | Path | None,
    finalists: Golden | None,
) -> None:
    """The register takes the new marks only if the judge did not stop, so that a failure blanks nothing."""
    space, entries = register.space, scoring.to_be_scored(register)
    known = [*register.by_id, *(finalists.ids if finalists else ())]
    if scores and len(set(known)) < len(known):
        raise InputError(f"{scores}: a finalist and an entry have the same id. Rename the finalist's file.")
    aliases = {
        name: entry.id for entry in register.entries for name in (Path(entry.file).stem, *entry.known_as)
    }
    given = read_run(Path(scores), Vocabulary([rubric], Names(known, aliases))) if scores else None
    judge = named_judge(space, rubric, name, options, given)
    for model in judge.models:
        model.only_needed_samples = True
    marks = scoring.marks_for(register, judge, rubric)
    marks.options = to_remember(options)
    marks.stage = "final" if marks.stage == "final" else stage
    if judge.models and not any(marked.scored for marked in register.marks.entries.values()):
        register.marks = marks  # there is nothing to lose, and the next run knows the judge
    keys = {entry.id: entry.read_as for entry in entries}
    made_by = scoring.score(
        judge, rubric, stage, scoring.as_scripts(entries), keys, marks.entries, bool(given)
    )
    if not (judge.scored_elsewhere and marks.made_by):
        marks.made_by = made_by.stored()
    if name and judge.scored_elsewhere and not all(marks.entries[entry.id].scored for entry in entries):
        log.warning(
            "%s cannot read new scripts: name a profile, or give --scores.", judge.scored_elsewhere[0]
        )
    if judge.models and any(marked.scored for marked in marks.entries.values()):
        space.mark_used(rubric)
    lost = marks.as_run({entry.id: marks.entries[entry.id] for entry in entries}).cells.query(
        "status != 'ok'"
    )
    if judge.models and len(lost):
        note = "%d cells have no score (%s). The jurors' pages say why; --retry-unscored asks again."
        log.warning(note, len(lost), ", ".join(lost.status.unique()))
    register.marks = marks
    if finalists:
        marks.finalists = {
            script: marked for script, marked in marks.finalists.items() if script in finalists.ids
        }
        genres = finalists.column("genre")
        keys = {script: fingerprint([text, genres[script]])[:16] for script, text in finalists.texts.items()}
        scoring.score(judge, rubric, stage, finalists, keys, marks.finalists, bool(given))
        for marked in marks.finalists.values():
            marked.letter_status = ""
    scoring.write_letters(judge, rubric, marks, entries, options.get("retry_unscored", False))
