"""The `sixthman` command. It also gives an installed copy its working folder."""

import argparse
import atexit
import gc
import io
import json
import os
import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from threading import Thread
from typing import Any

from .. import paths
from ..tables.parameter_file import literal, parse_yaml, read_parameter_file
from . import downloads, study
from .parameters import FILES
from .saving import write_whole

INTERRUPTED = 130
"""The exit status that shells give a command stopped by Ctrl-C."""
MAX_UPLOAD_BYTES = 500_000_000
"""Jupyter drops an upload over 10 MB without a word. Under this limit, the form can refuse it."""
LAID_OUT = ("notebooks/*.ipynb", "docs/*.md", "data/templates/*")
"""What an installed copy puts in its working folder, free to edit."""
ENCRYPTED = "--KernelManager.transport_encryption=auto"
ONLY_FROM_HERE = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
"""Keeps Voilà's page from asking the internet for its icons, which a gym's wifi could stall."""


def read_parameters(files: Sequence[Path], pairs: Sequence[Sequence[str]]) -> dict[str, Any]:
    """Parameters from YAML files, then from -p; the later one wins."""
    parameters: dict[str, Any] = {}
    for file in files:
        parameters |= read_parameter_file(file)
    for name, text in pairs:
        # A path may begin with a bracket too.
        is_collection = text.startswith(("[", "{")) and name not in (*FILES, "out")
        source = f"The parameter {name}"
        parameters[name] = parse_yaml(text, source) if is_collection else literal(text)
    return parameters


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sixthman", description="Basketball substitution studies."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("form", help="open the coach's form in a browser").add_argument
    add("team", nargs="?", type=Path, metavar="FILE", help="the team's file (default: team.yaml)")
    add = commands.add_parser("run", help="run notebooks in batch").add_argument
    add(
        "notebooks", nargs="*", metavar="NOTEBOOK", help="number, name or path (default: the study)"
    )
    add("-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="a parameter")
    add("-f", type=Path, action="append", default=[], metavar="FILE", help="parameters in YAML")
    add("--out", metavar="DIR", help="folder for results (default: the project folder)")
    add("--in-place", action="store_true", help="store the outputs in the notebooks themselves")
    return parser


def lay_out(shipped: Path, project: Path) -> None:
    """Copy what is missing, and update what is still as an earlier release left it."""
    record = project / paths.RECORD
    laid = json.loads(record.read_bytes()) if record.is_file() else {}
    for source in (file for pattern in LAID_OUT for file in shipped.glob(pattern)):
        name = source.relative_to(shipped).as_posix()
        digest = downloads.file_digest(source)
        copy = project / name
        present = copy.exists() and downloads.file_digest(copy)
        is_edited = present not in (False, digest, laid.get(name))
        if not is_edited:
            laid[name] = digest
            if present != digest:
                write_whole(copy, source.read_bytes())
        elif laid.get(name) != digest:
            print(f"Keeping your {name}; this release's is {source}", file=sys.stderr)
    write_whole(record, json.dumps(laid, indent=1, sort_keys=True).encode())


def _open_form(team: Path) -> None:
    """Serve the form until Ctrl-C, to this computer alone, and only to whoever has the token."""
    from voila.app import Voila  # slow to import, and a batch run has no use for it

    class FormServer(Voila):
        def launch_browser(self) -> None:
            """Voilà's own leaves out the token, and so lands on a page that asks for it."""
            address = f"{self.connection_url}?token={self.identity_provider.token}"
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    os.environ["SIXTHMAN_TEAM"] = str(team.resolve())
    # Not the working folder's copy, which an earlier release may have left there.
    [notebook] = paths.SHIPPED.glob(f"notebooks/*_{study.FORM}.ipynb")
    settings = {
        "websocket_max_message_size": MAX_UPLOAD_BYTES,
        "headers": {"Content-Security-Policy": ONLY_FROM_HERE},
    }
    FormServer.launch_instance(
        [str(notebook), ENCRYPTED], ip="127.0.0.1", auto_token=True, tornado_settings=settings
    )


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    options = _parser().parse_args(arguments)
    # Notebooks run side by side, and idle BLAS threads would spin on each other's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(study.GC_THRESHOLD)
    atexit.register(gc.freeze)  # The last search, at the exit, would only cost time.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A console may lack a path's letters.
    try:
        if paths.INSTALLED:
            lay_out(paths.SHIPPED, paths.PROJECT)
        if options.command == "form":
            _open_form(options.team or paths.PROJECT / "team.yaml")
            return 0
        parameters = read_parameters(options.f, options.p)
        saved = study.run(options.notebooks, parameters, options.out, options.in_place)
    except (OSError, ValueError) as error:
        print(f"sixthman: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("sixthman: interrupted; finished notebooks have kept their results.", file=sys.stderr)
        return INTERRUPTED
    print(*saved, sep="\n")
    return 0
