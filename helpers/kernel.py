"""Whether anyone is watching the notebook run."""

from IPython import get_ipython


def is_live() -> bool:
    """True in JupyterLab. papermill and nbval tell the kernel that nobody can answer a prompt."""
    kernel = getattr(get_ipython(), "kernel", None)
    return bool(kernel and kernel.get_parent().get("content", {}).get("allow_stdin"))
