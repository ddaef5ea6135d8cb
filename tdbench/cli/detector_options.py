"""The options that `run` and `speed` share."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from tdbench.bench.detectors.catalogue import adapter_of
from tdbench.bench.detectors.interface import Scale
from tdbench.cli.device_option import add_device_argument
from tdbench.converters.images import list_images
from tdbench.converters.sources import image_id
from tdbench.core.errors import InputError

_LONGEST_SIDE = 8192


def add_detector_arguments(parser: ArgumentParser, default_scale: str) -> None:
    parser.add_argument(
        "--scale",
        type=scale,
        default=default_scale,
        metavar="LONGxSHORT",
        help=f"the size that images are fitted to, or `own` for the detector's (default: {default_scale})",
    )
    parser.add_argument("--fp32", action="store_true", help="keep our models and MMOCR's from using bfloat16 or TF32")
    add_device_argument(parser)


def scale(text: str) -> Scale | None:
    if text == "own":
        return None
    short, long = sorted(map(int, text.lower().replace("×", "x").split("x")))
    if not 32 <= short <= long <= _LONGEST_SIDE:
        raise ValueError(text)
    return long, short


def require_taker_of_device(device: str | None, names: Sequence[str]) -> None:
    """Other detectors choose their own device, so asking for a GPU for them alone would do nothing."""
    if device not in (None, "cpu") and not any(adapter_of(name).in_mmocr for name in names):
        raise InputError(f"--device {device} applies only to our models and MMOCR's")


def find_images(place: Path) -> dict[str, Path]:
    images = {image_id(place.name): place} if place.is_file() else list_images(place)
    if not images:
        raise InputError(f"{place} holds no images (its subfolders are not searched)")
    return images
