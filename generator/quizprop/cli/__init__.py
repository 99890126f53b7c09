"""The command line. Each command is a module here, and imports its job only when it runs."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from quizprop.errors import QuizpropError

COMMANDS = (
    "quiz",
    "practice",
    "list",
    "show",
    "summary",
    "init",
    "new",
    "check",
    "exam",
    "export",
    "scan",
    "mark",
    "grade",
    "pack",
    "gradebook",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except QuizpropError as error:
            raise click.ClickException(str(error)) from None
        except UnicodeEncodeError:
            raise click.ClickException("An argument or a file's name is not valid text.") from None
        except MemoryError:
            raise click.ClickException("There is not enough memory.") from None
        except BrokenPipeError:
            raise  # Click ends quietly on this one
        except OSError as error:
            place = f"{error.filename2 or error.filename}: " if error.filename else ""
            is_held = isinstance(error, PermissionError) and place
            hint = (
                "\nIf it is open in another program, close it and run the command again." if is_held else ""
            )
            raise click.ClickException(f"{place}{error.strerror or error}{hint}") from None

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"quizprop.cli.{cmd_name}").command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="quizprop")
def quizprop() -> None:
    """Exam-practice questions for deep-learning courses."""


def main() -> None:
    # Our matrices are tiny: a pool of BLAS threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # imports and keys are many objects with few cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a Windows pipe would refuse σ
    atexit.register(gc.freeze)  # or Python would search a whole class's key for cycles on its way out
    quizprop()
