"""Measure everything in docs/benchmarks.md, and write that page. Use a quiet machine."""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from .page import markdown
from .page.parts import PARTS
from .page.workspace import Workspace
from .timing import in_new_process


def main() -> None:
    """Measure the parts that the command line names. Each is written as soon as it is done."""
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    options = parser.parse_args()
    unknown = [name for name in options.parts if name not in PARTS]
    if unknown:
        parser.error(f"No part is called {unknown[0]!r}. There are: {', '.join(PARTS)}.")
    if not Path(os.environ.get("SIXTHMAN_MIRROR", ""), "checks").is_dir():
        parser.error("SIXTHMAN_MIRROR must name a folder that has the checks of docs/data.md.")

    with TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        for name in options.parts or PARTS:
            start = perf_counter()
            figures = in_new_process(PARTS[name], workspace)
            section = markdown.section(name, figures)
            print(section, end="\n\n", flush=True)
            print(f"{name} took {perf_counter() - start:.0f} s.\n", file=sys.stderr)
            markdown.replace_section(name, section)


if __name__ == "__main__":
    main()
