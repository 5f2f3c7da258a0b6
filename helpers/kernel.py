"""What a notebook can learn about the way it is being run."""

import ast

from IPython import get_ipython


def is_live() -> bool:
    """True in JupyterLab. papermill and nbval tell the kernel that nobody can answer a prompt."""
    kernel = getattr(get_ipython(), "kernel", None)
    return bool(kernel and kernel.get_parent().get("content", {}).get("allow_stdin"))


def refuse_unknown_parameters() -> None:
    """Make an error of a parameter that the notebook lacks; papermill itself only warns."""
    shell = get_ipython()
    cells = shell.user_ns["In"] if shell and not is_live() else []
    for position, cell in enumerate(cells):
        if cell.startswith("# Parameters\n"):
            known, given = assigned(cells[position - 1]), assigned(cell)
            if unknown := [name for name in given if name not in known]:
                raise ValueError(
                    f"Unknown parameter {unknown[0]!r}. This notebook takes: {', '.join(known)}."
                )


def assigned(code: str) -> list[str]:
    """The names that a cell assigns to."""
    nodes = ast.walk(ast.parse(code))
    return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
