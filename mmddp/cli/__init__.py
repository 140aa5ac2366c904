"""The `mmddp` command. Subcommands import lazily, so that each waits only for what it needs."""

import io
import logging
import signal
import sys

import typer

from mmddp.cli.ablate import ablate
from mmddp.cli.agree import agree
from mmddp.cli.compare import compare
from mmddp.cli.convert import convert
from mmddp.cli.demo import demo
from mmddp.cli.evaluate import evaluate
from mmddp.cli.fetch import fetch
from mmddp.cli.parse import parse
from mmddp.cli.split import split
from mmddp.cli.stats import stats
from mmddp.cli.train import train
from mmddp.errors import InputError
from mmddp.launch import is_first_process

app = typer.Typer(
    help="Parse multi-party dialogue into discourse graphs, from text, audio and video.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (demo, fetch, stats, convert, split, train, ablate, parse, evaluate, compare, agree):
    app.command()(command)


def main() -> None:
    _show_notes()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for terminals that lack a character
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="mmddp")
    except InputError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}.")


class _Notes(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._warned: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.WARNING:  # once, though each run of a grid reads the files
            if record.getMessage() in self._warned:
                return
            self._warned.add(record.getMessage())
        # Looked up each time, since a progress bar stands in for sys.stderr while it shows.
        print(record.getMessage(), file=sys.stderr)


def _show_notes() -> None:
    log = logging.getLogger("mmddp")
    log.handlers = [_Notes()]
    log.propagate = False
    log.setLevel(logging.INFO if is_first_process() else logging.ERROR)
