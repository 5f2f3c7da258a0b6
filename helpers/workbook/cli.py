"""The `sixthman` command. It also gives an installed copy its working folder."""

import argparse
import ast
import io
import json
import os
import sys
from collections.abc import Sequence
from math import inf
from pathlib import Path
from typing import Any

import yaml

from .. import paths, tables
from . import downloads, study
from .parameters import FILES

INTERRUPTED = 130
"""The exit status that shells give a command stopped by Ctrl-C."""
MAX_UPLOAD_BYTES = 500_000_000
"""Jupyter drops an upload over 10 MB without a word. Under this limit, the form can refuse it."""
LAID_OUT = ("notebooks/*.ipynb", "docs/*.md", "data/templates/*")
"""What an installed copy puts in its working folder, free to edit."""
_WORDS = {"true": True, "false": False, "inf": inf, **dict.fromkeys(["none", "null", "~", ""])}


def literal(text: str) -> Any:
    """A number, truth value or None if `text` spells one. An id such as 0021400001 stays text."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
    return value if isinstance(value, int | float) and "_" not in text else text


class _Loader(yaml.BaseLoader):
    """YAML whose bare words follow `literal`: YAML's own rules read such ids as octal numbers."""

    def construct_scalar(self, node: Any) -> Any:
        return node.value if node.style else literal(node.value)


def _yaml(text: str, source: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        problem = getattr(error, "problem", error)
        raise ValueError(f"{source} is not valid YAML at line {line}: {problem}.") from None


def read_parameters(files: Sequence[Path], pairs: Sequence[Sequence[str]]) -> dict[str, Any]:
    """Parameters from YAML files, then from -p; the later one wins."""
    parameters: dict[str, Any] = {}
    for file in files:
        loaded = _yaml(tables.decode(file.name, tables.file_bytes(file)), file.name) or {}
        if not isinstance(loaded, dict):
            raise ValueError(f"{file} must hold lines of the form `name: value`.")
        parameters |= loaded
    for name, text in pairs:
        # A path may begin with a bracket too.
        is_collection = text.startswith(("[", "{")) and name not in (*FILES, "out")
        parameters[name] = _yaml(text, f"The parameter {name}") if is_collection else literal(text)
    return parameters


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sixthman", description="Basketball substitution studies."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("form", help="open the coach's form in JupyterLab")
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
        present = downloads.file_digest(project / name) if (project / name).exists() else None
        is_edited = present not in (None, digest, laid.get(name))
        if is_edited:
            if laid.get(name) != digest:
                print(f"Keeping your {name}; this release's is {source}", file=sys.stderr)
            continue
        if present != digest:
            with tables.replacing(project / name) as scratch:
                scratch.write_bytes(source.read_bytes())
        laid[name] = digest
    with tables.replacing(record) as scratch:
        scratch.write_text(json.dumps(laid, indent=1, sort_keys=True))


def _open_form() -> None:
    """Serve JupyterLab until it is shut down, with the form alone on its page."""
    from jupyterlab.labapp import LabApp  # slow to import, and a batch run has no use for it

    [notebook] = study.find_notebooks([study.FORM])
    address = f"/doc/tree/{notebook.relative_to(paths.PROJECT).as_posix()}"
    limit = {"websocket_max_message_size": MAX_UPLOAD_BYTES}
    options = [f"--LabApp.default_url={address}", f"--ServerApp.tornado_settings={limit}"]
    LabApp.launch_instance([str(paths.PROJECT), *options])


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    options = _parser().parse_args(arguments)
    # Notebooks run side by side, and idle BLAS threads would spin on each other's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A console may lack a path's letters.
    try:
        if paths.INSTALLED:
            lay_out(paths.SHIPPED, paths.PROJECT)
        if options.command == "form":
            _open_form()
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
