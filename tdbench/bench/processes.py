"""Worker processes that start clean, and end with the command that started them."""

import multiprocessing
import os
import signal
import threading
from typing import Any


def process_context() -> Any:
    # Importing MMEngine touches CUDA, which a process forked after that cannot start.
    return multiprocessing.get_context("spawn")


def follow_parent() -> None:
    """Call it first in a worker. A killed command must not leave workers that go on writing to its folder."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
