"""Finding data sets under a root folder, and saying how complete they are."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tdbench.converters.catalogue import PUBLIC_SETS, PublicSet
from tdbench.converters.images import attach_images
from tdbench.converters.readers import read_regions
from tdbench.core.errors import InputError
from tdbench.core.fingerprint import fingerprint_json, fingerprint_labels
from tdbench.core.regions import RegionSet

_SEARCH_DEPTH = 2


@dataclass(frozen=True)
class Split:
    label_path: Path
    image_folder: Path | None = None
    """None where the labels name their images."""

    @cached_property
    def labels(self) -> RegionSet:
        """Every label, with `files` holding only the images that are present."""
        if not self.label_path.exists():
            return RegionSet({})
        folder = self.image_folder if self.image_folder and self.image_folder.is_dir() else None
        return attach_images(read_regions(self.label_path), folder)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any outline, ignore flag or pixel."""
        images = {}
        for image, regions in self.labels.regions.items():
            file = self.labels.files.get(image)
            pixels = hashlib.sha256(file.path.read_bytes()).hexdigest() if file else None
            images[image] = [fingerprint_labels(RegionSet({image: regions})), pixels]
        return fingerprint_json(images)


@dataclass(frozen=True)
class Dataset:
    name: str
    folder: Path
    train: Split
    test: Split

    @property
    def public(self) -> PublicSet | None:
        return PUBLIC_SETS.get(self.name)

    @property
    def title(self) -> str:
        return self.public.title if self.public else self.name

    def shortfalls(self) -> list[str]:
        """How this copy differs from the whole set, as the papers used it."""
        public, found = self.public, []
        for name, split, published in (
            ("training", self.train, public and public.train_images),
            ("test", self.test, public and public.test_images),
        ):
            present, expected = len(split.labels.files), published or len(split.labels.regions)
            if present != expected:
                found.append(f"{present} of {expected} {name} images")
        cared = sum(not region.ignored for region in self.test.labels)
        if (
            public
            and len(self.test.labels.regions) == public.test_images
            and cared != public.cared_test_regions
        ):
            found.append(
                f"another edition of the labels: {cared} test regions, not {public.cared_test_regions}"
            )
        return found

    def __str__(self) -> str:
        sizes = f"{len(self.train.labels.files)} training and {len(self.test.labels.files)} test images"
        shortfalls = self.shortfalls()
        return (
            f"{self.title}: {self.folder} ({'incomplete: ' + ', '.join(shortfalls) if shortfalls else sizes})"
        )


def describe_missing(name: str) -> str:
    public = PUBLIC_SETS[name]
    return f"{public.title}: not found. Get it from {public.home} (terms: {public.terms})"


def find_datasets(root: Path) -> dict[str, Dataset]:
    """The public sets in `root` or up to two levels below it, in their makers' layout or MMOCR's."""
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")
    folders = list(_folders_below(root.absolute()))
    found = {}
    for name, public in PUBLIC_SETS.items():
        # The makers' files come first: MMOCR prepares other editions of some labels.
        copies = [copy for folder in folders for copy in _in_makers_layout(name, folder)]
        named = [folder for folder in folders if _is_named_after(public, folder)]
        copies += [copy for folder in named if (copy := in_mmocr_layout(name, folder))]
        if copies:
            found[name] = copies[0]
    return found


def in_mmocr_layout(name: str, folder: Path) -> Dataset | None:
    train, test = (Split(folder / f"textdet_{split}.json") for split in ("train", "test"))
    return (
        Dataset(name, folder, train, test) if train.label_path.exists() or test.label_path.exists() else None
    )


def _in_makers_layout(name: str, folder: Path) -> Iterator[Dataset]:
    public = PUBLIC_SETS[name]
    for layout in public.layouts:
        if layout.needs_name and not _is_named_after(public, folder):
            continue
        train, test = (
            Split(_folder_or_zip(folder / labels), folder / images)
            for images, labels in (layout.train, layout.test)
        )
        if train.label_path.exists() or test.label_path.exists():
            yield Dataset(name, folder, train, test)


def _folder_or_zip(path: Path) -> Path:
    archive = path.with_name(path.name + ".zip")
    return archive if archive.is_file() and not path.exists() else path


def _is_named_after(public: PublicSet, folder: Path) -> bool:
    name = re.sub(r"[^a-z0-9]", "", folder.resolve().name.lower() + folder.name.lower())
    return any(known in name for known in public.folder_names)


def _folders_below(root: Path) -> Iterator[Path]:
    for depth in range(_SEARCH_DEPTH + 1):
        yield from (
            sorted(path for path in root.glob("/".join("*" * depth) + "/") if path.is_dir())
            if depth
            else [root]
        )
