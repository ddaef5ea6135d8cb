"""Finding data sets under a root folder, and saying how complete they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tdbench.converters.catalogue import PUBLIC_SETS, PublicSet
from tdbench.converters.context import Context
from tdbench.converters.images import attach_images, list_images
from tdbench.converters.readers import read_regions
from tdbench.converters.sources import LABEL_SUFFIXES
from tdbench.core.errors import InputError
from tdbench.core.fingerprint import fingerprint_file, fingerprint_json, fingerprint_labels
from tdbench.core.record import GENERATED
from tdbench.core.regions import RegionSet


@dataclass(frozen=True)
class Split:
    label_path: Path
    image_folder: Path | None = None
    """None where the labels name their images."""
    part: tuple[float, float] = (0, 1)
    """The shares between which to take the images, from a fixed shuffled order."""

    @property
    def exists(self) -> bool:
        path = self.label_path
        return path.is_file() or any(file.suffix.lower() in LABEL_SUFFIXES for file in path.rglob("*"))

    @cached_property
    def labels(self) -> RegionSet:
        """Every label, with `files` holding only the images that are present."""
        if not self.exists:
            return RegionSet({})
        folder = self.image_folder if self.image_folder and self.image_folder.is_dir() else None
        labels = attach_images(read_regions(self.label_path, context=Context(folder)), folder)
        if self.part == (0, 1):
            return labels
        start, stop = (round(share * len(labels.files)) for share in self.part)
        chosen = set(sorted(labels.files, key=fingerprint_json)[start:stop])
        files = {image: file for image, file in labels.files.items() if image in chosen}
        return replace(labels, regions={image: labels.regions[image] for image in files}, files=files)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any outline, ignore flag or pixel."""
        images = {}
        for image, regions in self.labels.regions.items():
            file = self.labels.files.get(image)
            pixels = fingerprint_file(file.path) if file else None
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
        return self.public.title if self.public else "generated scenes" if self.name == GENERATED else self.name

    def image_paths(self) -> list[Path]:
        return [file.path for split in (self.train, self.test) for file in split.labels.files.values()]

    def unusable(self) -> str | None:
        """Why no model can be trained and scored on this copy, if so."""
        for name, split in (("training", self.train), ("test", self.test)):
            if not split.labels.files:
                return f"{self.title} in {self.folder.resolve().name}/ has no labelled {name} image"
        return None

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
        if public and len(self.test.labels.regions) == public.test_images and cared != public.cared_test_regions:
            found.append(f"another edition of the labels: {cared} test regions, not {public.cared_test_regions}")
        return found

    def __str__(self) -> str:
        sizes = f"{len(self.train.labels.files)} training and {len(self.test.labels.files)} test images"
        shortfalls = self.shortfalls()
        state = f"incomplete: {', '.join(shortfalls)}" if shortfalls else sizes
        # The name alone, since this line goes into reports that people share.
        return f"{self.title}: found in {self.folder.resolve().name}/ ({state})"


def describe_missing(name: str, reason: str | None = None) -> str:
    public = PUBLIC_SETS[name]
    return f"{reason or f'{public.title}: not found'}. Get it from {public.home} (terms: {public.terms})"


def find_datasets(root: Path) -> dict[str, Dataset]:
    """The public sets in `root` or up to two levels below it, in their makers' layout or MMOCR's."""
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")
    folders = _folders_below(root.absolute())
    found = {}
    for name, public in PUBLIC_SETS.items():
        # The makers' files come first: MMOCR prepares other editions of some labels.
        copies = [copy for folder in folders for copy in _in_makers_layout(name, folder)]
        named = [folder for folder in folders if _is_named_after(public, folder)]
        copies += [in_mmocr_layout(name, folder) for folder in named]
        if present := [copy for copy in copies if copy.train.exists or copy.test.exists]:
            # One split may be lying about in one layout, beside a whole copy in another.
            found[name] = next((copy for copy in present if copy.train.exists and copy.test.exists), present[0])
    return found


def survey_datasets(root: Path) -> tuple[dict[str, Dataset], list[str]]:
    """The sets under `root` that a model can be trained and scored on, and a line about every public set."""
    found = find_datasets(root)
    faults = {name: dataset.unusable() for name, dataset in found.items()}
    usable = {name: dataset for name, dataset in found.items() if not faults[name]}
    notes = [str(usable[name]) if name in usable else describe_missing(name, faults.get(name)) for name in PUBLIC_SETS]
    return usable, notes


def images_beside(labels: Path) -> Path | None:
    """The image folder that goes with a label folder: by a known layout, or else that folder itself."""
    labels = labels.absolute()
    for public in PUBLIC_SETS.values():
        for images, known in (split for layout in public.layouts for split in (layout.train, layout.test)):
            if labels.match(known) and (folder := labels.parents[known.count("/")] / images).is_dir():
                return folder
    return labels if labels.is_dir() and list_images(labels) else None


def in_mmocr_layout(name: str, folder: Path) -> Dataset:
    return Dataset(name, folder, Split(folder / "textdet_train.json"), Split(folder / "textdet_test.json"))


def _in_makers_layout(name: str, folder: Path) -> Iterator[Dataset]:
    public = PUBLIC_SETS[name]
    for layout in public.layouts:
        if layout.needs_name and not _is_named_after(public, folder):
            continue
        train, test = (
            Split(_folder_or_zip(folder / labels), folder / images) for images, labels in (layout.train, layout.test)
        )
        yield Dataset(name, folder, train, test)


def _folder_or_zip(path: Path) -> Path:
    archive = path.with_name(path.name + ".zip")
    return archive if archive.is_file() and not path.exists() else path


def _is_named_after(public: PublicSet, folder: Path) -> bool:
    name = re.sub(r"[^a-z0-9]", "", folder.resolve().name.lower() + folder.name.lower())
    return any(known in name for known in public.folder_names)


def _folders_below(root: Path) -> list[Path]:
    return [root, *sorted(root.glob("*/")), *sorted(root.glob("*/*/"))]
