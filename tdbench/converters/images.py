"""Image files. Labels refer to stored pixels, so EXIF rotation is never applied."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PIL import Image

from tdbench.converters.sources import image_id
from tdbench.core.errors import InputError
from tdbench.core.names import match_names
from tdbench.core.regions import ImageFile, RegionSet

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp")


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as image:
            yield image
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"{path}: cannot read the image ({error})") from None


def load_image(path: Path) -> Image.Image:
    with _opened(path) as image:
        return image.convert("RGB")


def list_images(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    images: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith("."):
            twin = images.setdefault(image_id(path.name), path)
            if twin != path:
                raise InputError(f"{path} and {twin.name} would share one label file")
    return images


def attach_images(labels: RegionSet, folder: Path | None) -> RegionSet:
    """The labels with `files` set to the images that exist, in `folder` or else where the labels say."""
    if folder is None:
        files = {image: file for image, file in labels.files.items() if file.path.is_file()}
    else:
        paths = list_images(folder)
        files = {image: ImageFile(paths[name]) for image, name in match_names(labels.regions, paths).items()}
    return replace(labels, files=files)


def with_sizes(labels: RegionSet) -> RegionSet:
    def measure(path: Path) -> ImageFile:
        with _opened(path) as image:
            return ImageFile(path, image.size)

    files = {image: file if file.size else measure(file.path) for image, file in labels.files.items()}
    return replace(labels, files=files)
