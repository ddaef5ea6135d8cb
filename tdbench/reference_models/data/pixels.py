from pathlib import Path

import cv2
import numpy as np

from tdbench.converters.images import Pixels
from tdbench.core.errors import InputError


def read_bgr(path: Path) -> Pixels:
    """Decode as MMOCR's loader does, without EXIF rotation, since labels refer to stored pixels."""
    data = np.fromfile(path, dtype=np.uint8)
    image = cv2.imdecode(data, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION) if data.size else None
    if image is None:
        raise InputError(f"{path}: cannot read the image")
    return np.asarray(image, dtype=np.uint8)
