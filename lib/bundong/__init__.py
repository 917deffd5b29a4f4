"""Can this LLM judge of play scripts be trusted? Each command is a function here.

Names are imported on first use, so that the command line starts without the scientific stack.
"""

from importlib import import_module
from typing import Any

_API = {
    "errors": ["BundongError", "CheckFailed", "InputError"],
    "jobs.starting": ["init"],
    "jobs.workspace": ["workspace_root"],
    "jobs.agreeing": ["agree"],
    "jobs.studies": ["load_ratings", "load_study", "next_batch"],
    "jobs.judging": ["dry_run", "run_judge"],
    "jobs.report": ["write_report"],
    "jobs.calibration": ["calibrate"],
    "jobs.rating": ["collect", "sheets"],
    "jobs.sealing": ["freeze", "keygen", "seal_pool", "seal_run"],
    "jobs.final_check": ["check_holdout", "final_check"],
    "jobs.intake": ["parse", "parse_folder"],
    "jobs.comparing": ["compare", "load_comparison"],
    "jobs.revising": ["lint", "readiness", "stability", "suggest"],
    "jobs.drift": ["collect_spot_check", "draw_spot_check", "drift"],
    "jobs.archiving": ["archive_add", "archive_list", "archive_remove", "archive_search", "overlap"],
    "jobs.verifying": ["verify"],
    "jobs.probing": ["probe"],
    "jobs.review": ["review"],
    "jobs.decisions": ["admit", "decide"],
    "jobs.notebooks": ["notebook_display"],
}
_HOMES = {name: module for module, names in _API.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bundong' has no attribute {name!r}")
    return getattr(import_module(f"bundong.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
