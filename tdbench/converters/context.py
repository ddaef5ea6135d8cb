"""What some formats leave to other files: which image a number means, how large it is, and which way up."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tdbench.converters.sources import image_id
from tdbench.core.errors import InputError
from tdbench.core.names import match_names, some_of
from tdbench.core.regions import ImageFile, Region, RegionSet


class Context(NamedTuple):
    images: Path | None = None
    labels: RegionSet | None = None
    """Those that the predictions are for, or else the COCO file that numbers their images."""


def complete(regions: RegionSet, origin: Path, context: Context) -> RegionSet:
    """The regions by image name, in stored pixels."""
    step = _STEPS.get(regions.format)
    return step(regions, origin, context) if step else regions


def _name_images(found: RegionSet, origin: Path, context: Context) -> RegionSet:
    labels = context.labels or RegionSet({})
    names = {file.number: image for image, file in labels.files.items() if file.number is not None}
    if not names and not all(map(str.isdecimal, found.regions)):
        names = {key: image_id(key) for key in found.regions}
    elif not names:
        # Only names that are nothing but the number: COCO files count from 0 as often as from 1.
        names = {image.lstrip("0") or "0": image for image in labels.regions if image.isdecimal()}
    if unknown := [key for key in found.regions if key not in names]:
        raise InputError(
            f"{origin}: no image is known for the image_id {some_of(unknown)}; give the COCO annotation file that "
            "the detector was run on, as the labels or with --coco"
        )
    regions: dict[str, list[Region]] = {image: [] for image in labels.regions}
    for key, detections in found.regions.items():
        regions.setdefault(names[key], []).extend(detections)
    return replace(found, regions=regions)


def _known_files(regions: RegionSet, folders: Sequence[Path | None], context: Context) -> dict[str, ImageFile]:
    from tdbench.converters.images import attach_images

    stated = context.labels.files if context.labels else {}
    files = {image: stated[name] for image, name in match_names(regions.regions, stated).items()}
    files |= attach_images(regions, None).files
    for folder in filter(Path.is_dir, filter(None, reversed(folders))):
        files |= attach_images(regions, folder).files
    return files


def _scale_shares(found: RegionSet, origin: Path, context: Context) -> RegionSet:
    from tdbench.converters.images import list_images, orientation_of

    origin = origin.absolute()
    parts = list(origin.parts)
    if "labels" in parts:
        parts[len(parts) - 1 - parts[::-1].index("labels")] = "images"
    folders = [context.images] if context.images else [Path(*parts), origin]
    files = _known_files(found, folders, context)
    for image, regions in found.regions.items():
        file = files.get(image)
        if file and file.path.is_file():
            view = orientation_of(file.path)
            files[image] = ImageFile(file.path, view.stored_size)
            for region in regions:
                region.points = view.to_stored(region.points * view.upright_size)
        elif file and file.size:
            for region in regions:
                region.points = region.points * file.size
        elif regions:
            raise InputError(f"{origin}: YOLO's rows need the size of image {image!r}; name its folder with --images")
    if context.labels is None and files:
        # An image without a label file is one without text.
        described = {file.path for file in files.values()}
        for image, path in list_images(next(iter(described)).parent).items():
            if path not in described:
                found.regions[image], files[image] = [], ImageFile(path)
    return replace(found, files=files)


def _undo_rotation(labels: RegionSet, origin: Path, context: Context) -> RegionSet:
    """LabelMe shows a photograph upright."""
    from tdbench.converters.images import orientation_of

    turned = []
    for image, file in _known_files(labels, [context.images], context).items():
        if file.path.is_file() and (view := orientation_of(file.path)).is_turned:
            stated = labels.files[image].size
            # Some editors of this format ignore the rotation, which shows in the size that they state.
            if stated in (None, view.upright_size):
                turned.append(image)
                labels.files[image] = ImageFile(file.path, view.stored_size)
                for region in labels.regions[image]:
                    region.points = view.to_stored(region.points)
    if turned:
        labels.warnings.append(
            f"{len(turned)} photographs have an EXIF rotation ({some_of(turned)}); their outlines were turned back to "
            "the stored pixels, to which the other side must refer too"
        )
    return labels


def _require_same_page(found: RegionSet, origin: Path, context: Context) -> RegionSet:
    from tdbench.converters.images import orientation_of

    for image, file in _known_files(replace(found, files={}), [context.images], context).items():
        size = orientation_of(file.path).stored_size if file.path.is_file() else file.size
        if size and size != found.files[image].size:
            raise InputError(
                f"{origin}: the page of {image!r} is not the stored image's size, {size[0]}×{size[1]}; run docTR "
                "on the stored pixels, without straighten_pages or with preserve_original_coords"
            )
    return replace(found, files={})


_STEPS: dict[str, Callable[[RegionSet, Path, Context], RegionSet]] = {
    "coco-results": _name_images,
    "yolo": _scale_shares,
    "labelme": _undo_rotation,
    "doctr": _require_same_page,
}
