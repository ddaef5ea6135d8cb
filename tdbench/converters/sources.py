"""The label files in a folder, a zip archive or a single file."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from tdbench.core.errors import InputError

LABEL_SUFFIXES = (".txt", ".csv", ".tsv", ".gt", ".mat", ".xml", ".json")
MAX_BYTES = 2**31

_ROLE_PREFIX = re.compile(r"^(?:poly_gt_|gt_|res_)+", re.IGNORECASE)
_FILE_SUFFIX = re.compile(r"(?:\.(?:txt|csv|tsv|gt|mat|xml|json|jpe?g|png|bmp|gif|tiff?|webp))+$", re.IGNORECASE)


def image_id(file_name: str) -> str:
    """The name that an image shares with its label and prediction files: `gt_img_1.txt` gives `img_1`."""
    name = file_name.replace("\\", "/").rpartition("/")[2]
    return _ROLE_PREFIX.sub("", _FILE_SUFFIX.sub("", name))


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        return "." + self.name.rpartition(".")[2].lower()

    @cached_property
    def text(self) -> str:
        return io.TextIOWrapper(io.BytesIO(self.data), "utf-8-sig", errors="replace").read()

    def lines(self) -> Iterator[tuple[str, str]]:
        """Each line that holds something, with its place for messages."""
        for number, line in enumerate(self.text.split("\n"), start=1):
            if line.strip(" \t,;\x1a"):
                yield f"{self.name}:{number}", line.strip()


def load_sources(path: Path) -> list[Source]:
    if path.is_dir():
        return _from_folder(path)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.suffix.lower() == ".zip":
        return _from_zip(path)
    _check_size(path, path.stat().st_size)
    return [Source(str(path), path.read_bytes())]


def _from_folder(folder: Path) -> list[Source]:
    files = sorted(
        Path(parent, name)
        for parent, _, names in os.walk(folder)
        for name in names
        if _is_label_file(Path(parent, name).relative_to(folder).as_posix())
    )
    _check_size(folder, sum(file.stat().st_size for file in files))
    return [Source(str(file), file.read_bytes()) for file in files]


def _from_zip(path: Path) -> list[Source]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if _is_label_file(member.filename)]
            _check_size(path, sum(member.file_size for member in members))
            return [Source(f"{path}/{member.filename}", archive.read(member)) for member in members]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path}: cannot read the archive ({error})") from None


def _is_label_file(name: str) -> bool:
    path = PurePosixPath(name)
    hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    return name.lower().endswith(LABEL_SUFFIXES) and not hidden and path.stem.lower() not in ("readme", "license")


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path}: {size:,} bytes of labels exceed the limit of {MAX_BYTES:,}")
