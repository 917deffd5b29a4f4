"""Running the shipped notebooks with papermill, and setting one up for reading."""

import html
import logging
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.errors import CheckFailed, InputError
from bundong.llm import PROFILES
from bundong.workspace.layout import SHIPPED, Workspace


def run_notebook(
    space: Workspace,
    name: str,
    folder: Path,
    parameters: Mapping[str, object],
    secrets: Mapping[str, str] = {},
) -> None:
    """Parameters are saved in the executed notebook, so a secret goes into the kernel's environment alone."""
    import papermill
    from jupyter_client.kernelspec import KernelSpec
    from jupyter_client.manager import AsyncKernelManager

    keys = {profile.get("api_key_env") for profile in [*PROFILES.values(), *space.settings.judges.values()]}
    keys |= {"PGPASSWORD", space.settings.embeddings and space.settings.embeddings.api_key_env}
    inherited = {k: v for k, v in os.environ.items() if k not in keys and not k.startswith("BUNDONG_")}
    spec = KernelSpec(
        argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=CRITICAL"]
    )

    class ThisPython(AsyncKernelManager):
        """Ignores whatever kernels the user has installed."""

        kernel_spec = property(lambda self: spec)

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            await super().start_kernel(**options | {"env": inherited | dict(secrets)})

    source, target = SHIPPED / "notebooks" / f"{name}.ipynb", folder / "notebooks" / f"{name}.ipynb"
    target.parent.mkdir(parents=True, exist_ok=True)
    logging.getLogger("papermill").setLevel(logging.ERROR)  # each notebook takes the parameters that it needs
    try:
        papermill.execute_notebook(
            str(source),
            str(target),
            {"workspace": str(space.root), **parameters},
            progress_bar=False,
            request_save_on_cell_execute=False,
            kernel_manager_class=ThisPython,
            shutdown_kernel="immediate",  # a kernel that exits by itself now and then prints a traceback
        )
    except papermill.PapermillExecutionError as failure:
        if expected := {"InputError": InputError, "CheckFailed": CheckFailed}.get(failure.ename):
            raise expected(failure.evalue) from None
        raise InputError(
            f"{target} stopped at cell {failure.exec_count}: {failure.ename}: {failure.evalue}"
        ) from None


def notebook_display() -> None:
    """Show tables whole, with rationales wrapped and kept as plain text."""
    from IPython.core.getipython import get_ipython

    def as_html(table: pd.DataFrame) -> str:
        numbered = pd.api.types.is_integer_dtype(table.index)
        markup = table.to_html(index=not numbered, na_rep="", max_rows=150, float_format="{:.3f}".format)
        return f'<div style="overflow-x: auto">{markup}</div>'.replace(html.escape("\\n"), "<br>")

    pd.set_option("display.max_rows", 150, "display.max_columns", 30, "display.width", 160)
    pd.set_option("display.float_format", "{:.3f}".format, "display.html.use_mathjax", False)
    if (shell := get_ipython()) and shell.display_formatter:
        shell.display_formatter.formatters["text/html"].for_type(pd.DataFrame, as_html)
