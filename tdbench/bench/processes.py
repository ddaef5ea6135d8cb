"""Worker processes that start clean, and end with the command that started them."""

import multiprocessing
import os
import signal
import sys
import threading
from typing import Any


def process_context() -> Any:
    return multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")


def follow_parent() -> None:
    """Call it first in a worker. A killed command must not leave workers that go on writing to its folder."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
