"""Writing that never leaves a half-written result under its final name."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tdbench.core.errors import InputError

_OWNER_MARK = ".tdbench"
_DRAFT_PREFIX = ".partial-"


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path at which to create a file or folder; it becomes `target` once the block succeeds."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=_DRAFT_PREFIX) as folder:
        draft = Path(folder, target.name)
        yield draft
        draft.replace(target)


def write_text(target: Path, text: str) -> None:
    with staged(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def require_unused(target: Path) -> None:
    if target.is_file() or (target.is_dir() and any(target.iterdir())):
        raise InputError(f"{target} already exists; remove it or choose another name")


@contextmanager
def claim_folder(folder: Path) -> Iterator[None]:
    """Hold an output folder that is empty or ours, and that no other process is using."""
    from filelock import FileLock, Timeout

    if not (folder / _OWNER_MARK).exists():
        require_unused(folder)
    (folder / _OWNER_MARK).mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / _OWNER_MARK / "lock").acquire(timeout=1)
    except Timeout:
        raise InputError(f"another tdbench process is writing to {folder}") from None
    with held:
        for abandoned in folder.glob(f"{_DRAFT_PREFIX}*/"):
            shutil.rmtree(abandoned)
        yield
