"""The command line. It parses, calls one function of the library, and prints."""

import io
import sys

from bundong.cli import archiving, calibrating, checking, golden, improving, working
from bundong.cli.shell import app, printable
from bundong.errors import BundongError

__all__ = ["app", "archiving", "calibrating", "checking", "golden", "improving", "main", "working"]


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # a pipe's default may have no Hangul
    app.registered_commands.sort(key=lambda command: str(command.rich_help_panel))
    try:
        app(prog_name="bundong")
    except BundongError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(error.exit_code)
    except OSError as error:
        print(
            f"{error.filename}: {error.strerror}. Close it if it is open, and check the disk.",
            file=sys.stderr,
        )
        sys.exit(2)
