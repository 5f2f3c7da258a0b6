"""The kernel of a batch run: in this Python, with no idle wait at its start."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from queue import Empty
from typing import Any

from jupyter_client import AsyncKernelClient, AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import run_sync
from traitlets.config import Config

COLLECT_LESS_OFTEN = "__import__('gc').set_threshold(20_000)"
"""Imports and figures make many objects that last. By default Python searches them for garbage
after every few hundred, which takes up to a tenth of a notebook's time."""
ASK_AGAIN_SECONDS = 0.05
KERNEL_OPTIONS = [
    # Batch runs stay out of the user's IPython history.
    "--HistoryManager.hist_file=:memory:",
    # The working folder is searched last, so that a helpers.py there cannot hide this package.
    "--InteractiveShellApp.ignore_cwd=True",
    "--InteractiveShellApp.exec_lines=__import__('sys').path.append('')",
]


class _Client(AsyncKernelClient):
    async def wait_for_ready(self, timeout: float | None = None) -> None:
        """Return as soon as the kernel has been heard on the channels for replies and outputs.

        jupyter_client would go on to wait for 0.2 s of silence, to clear the channel for outputs.
        There is no need, since papermill takes only the messages that answer its own cells.
        """
        deadline = time.monotonic() + (timeout or inf)
        while await self.is_alive() and time.monotonic() < deadline:
            self.kernel_info()
            with suppress(Empty):
                await self.get_shell_msg(timeout=ASK_AGAIN_SECONDS)
                await self.get_iopub_msg(timeout=ASK_AGAIN_SECONDS)
                self.execute(COLLECT_LESS_OFTEN, silent=True, allow_stdin=False)
                return
        await super().wait_for_ready(timeout=0)  # It says whether the kernel died or is silent.


class BatchKernel(AsyncKernelManager):
    """A kernel in the Python that is running, whatever others the user has installed."""

    def __init__(self) -> None:
        super().__init__(
            kernel_name="python3",
            # With no folders to search, "python3" is ipykernel's own kernel, on `sys.executable`.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            client_factory=_Client,
            config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        )
        self._clients: list[AsyncKernelClient] = []

    def client(self, **options: Any) -> AsyncKernelClient:  # type: ignore[override]
        """A new client, kept for `close`: papermill closes only those of kernels that it starts."""
        self._clients.append(super().client(**options))
        return self._clients[-1]

    async def close(self) -> None:
        """Kill the kernel if it still runs, and free its sockets and its connection file."""
        # After Ctrl-C, papermill's tasks are still waiting for a cell, and would print a traceback.
        waiting = asyncio.all_tasks() - {asyncio.current_task()}
        for task in waiting:
            task.cancel()
        await asyncio.gather(*waiting, return_exceptions=True)
        for client in self._clients:
            client.stop_channels()
        if await self.is_alive():
            await self.shutdown_kernel(now=True)
        else:
            await self.cleanup_resources()


@contextmanager
def new_kernel() -> Iterator[BatchKernel]:
    """A kernel that goes on starting while the block begins, and is killed when it ends."""
    kernel = BatchKernel()
    try:
        run_sync(kernel.start_kernel)(extra_arguments=KERNEL_OPTIONS)
        yield kernel
    finally:
        run_sync(kernel.close)()
