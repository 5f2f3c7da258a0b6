"""What a notebook can learn about the way it is being run."""

import ast

from IPython import get_ipython


def is_live() -> bool:
    """True in JupyterLab. papermill and nbval tell the kernel that nobody can answer a prompt."""
    kernel = getattr(get_ipython(), "kernel", None)
    return bool(kernel and kernel.get_parent().get("content", {}).get("allow_stdin"))


def injected_parameters() -> list[str]:
    """The names that papermill set. One that the notebook lacks is an error, not just a warning."""
    shell = get_ipython()
    cells = shell.user_ns["In"] if shell and not is_live() else []
    for position, cell in enumerate(cells):
        if cell.startswith("# Parameters\n"):
            known, given = assigned(cells[position - 1]), assigned(cell)
            if unknown := [name for name in given if name not in known]:
                raise ValueError(
                    f"Unknown parameter {unknown[0]!r}. This notebook takes: {', '.join(known)}."
                )
            return given
    return []


def assigned(code: str) -> list[str]:
    """The names that a cell assigns to."""
    nodes = ast.walk(ast.parse(code))
    return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
