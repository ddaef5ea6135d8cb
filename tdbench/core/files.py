"""Writing that never leaves a half-written result under its final name."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tdbench.core.errors import InputError

PREDICTIONS = "predictions.zip"
ALL_PREDICTIONS = "all-predictions.zip"
"""With the detections below the detector's threshold too."""
IDENTITY = "identity.json"
OWNER_MARK = ".tdbench"
_DRAFT_PREFIX = ".partial-"


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path at which to create a file or folder; it becomes `target` once the block succeeds."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=_DRAFT_PREFIX) as folder:
        # Under another name, so that a search for finished files passes over one that a killed process left.
        draft = Path(folder, f"draft{target.suffix}")
        try:
            yield draft
            draft.replace(target)
        except OSError as error:
            if error.errno and error.filename in (None, str(draft)):
                raise OSError(error.errno, error.strerror, str(target)) from None
            raise


def write_text(target: Path, text: str) -> None:
    write_bytes(target, text.encode())


def write_bytes(target: Path, data: bytes | memoryview) -> None:
    with staged(target) as draft:
        draft.write_bytes(data)


def require_unused(target: Path) -> None:
    if target.is_file() or (target.is_dir() and any(target.iterdir())):
        raise InputError(f"{target} already exists; remove it or choose another name")


def require_replaceable(target: Path, recognise: Callable[[Path], object]) -> None:
    """A file may replace only an earlier one of its kind: one for which `recognise` gives something true."""
    with suppress(InputError):
        if target.is_file() and (not target.stat().st_size or recognise(target)):
            return
    require_unused(target)


def starts_with(text: str) -> Callable[[Path], bool]:
    def recognise(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(len(text.encode())) == text.encode()

    return recognise


def require_same_identity(folder: Path, identity: object) -> None:
    """Note what a folder's run depends on, and refuse to continue it with anything else."""
    path, text = folder / IDENTITY, json.dumps(identity, indent=1, sort_keys=True)
    if not path.exists():
        write_text(path, text)
    elif path.read_text(encoding="utf-8") != text:
        raise InputError(
            f"{folder} holds a run with another config, other weights or other data; choose another folder"
        )


@contextmanager
def claim_folder(folder: Path, purpose: str) -> Iterator[None]:
    """Hold an output folder that is empty or ours for that purpose, and that no other process is using."""
    from filelock import FileLock, Timeout

    if not (folder / OWNER_MARK).exists():
        require_unused(folder)
    (folder / OWNER_MARK).mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / OWNER_MARK / "lock").acquire(timeout=1)
    except Timeout:
        raise InputError(f"another tdbench process is writing to {folder}") from None
    with held:
        note = folder / OWNER_MARK / "purpose"
        if not note.exists():
            write_text(note, purpose)
        elif (earlier := note.read_text(encoding="utf-8")) != purpose:
            raise InputError(f"{folder} holds {earlier}; choose another folder")
        for abandoned in folder.glob(f"{_DRAFT_PREFIX}*/"):
            shutil.rmtree(abandoned)
        yield
