"""Can this LLM judge of play scripts be trusted? Each command is a function here.

Names are imported on first use, so that the command line starts without the scientific stack.
"""

from importlib import import_module
from typing import Any

_API = {
    "errors": ["BundongError", "CheckFailed", "InputError"],
    "workspace.starting": ["init"],
    "workspace.layout": ["workspace_root"],
    "calibration.agreeing": ["agree"],
    "workspace.studies": ["load_ratings", "load_study", "next_batch"],
    "calibration.judging": ["dry_run", "run_judge"],
    "report.writing": ["write_report"],
    "calibration.calibrating": ["calibrate"],
    "panel.rating": ["collect", "sheets"],
    "holdout.sealing": ["freeze", "keygen", "seal_pool", "seal_run"],
    "holdout.final_check": ["check_holdout", "final_check"],
    "submissions.intake": ["parse", "parse_folder"],
    "revision.comparing": ["compare", "load_comparison"],
    "revision.revising": ["lint", "readiness", "stability", "suggest"],
    "spotchecks.checking": ["collect_spot_check", "draw_spot_check", "drift"],
    "archive.archiving": ["archive_add", "archive_list", "archive_remove", "archive_search", "overlap"],
    "answers.verifying": ["verify"],
    "probes.probing": ["probe"],
    "submissions.reviewing": ["review"],
    "submissions.decisions": ["admit", "decide"],
    "report.kernel": ["notebook_display"],
}
_HOMES = {name: module for module, names in _API.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bundong' has no attribute {name!r}")
    return getattr(import_module(f"bundong.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
