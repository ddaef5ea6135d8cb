import json
import re
from typing import Any

from tdbench.core.errors import InputError, look_up

DEFAULTS: dict[str, Any] = {
    "IOU_CONSTRAINT": 0.5,
    "AREA_PRECISION_CONSTRAINT": 0.5,
    "GT_SAMPLE_NAME_2_ID": "gt_img_([0-9]+).txt",
    "DET_SAMPLE_NAME_2_ID": "res_img_([0-9]+).txt",
    "LTRB": False,
    "CRLF": False,
    "CONFIDENCES": False,
    "PER_SAMPLE_RESULTS": True,
}


def read_parameters(text: str) -> dict[str, Any]:
    # The script's first edition drops the first and last character, so its users add a pair of quotes.
    try:
        changes = json.loads(text.strip().strip("'\"") or "{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"-p is not JSON ({error})") from None
    if not isinstance(changes, dict):
        raise InputError('-p must be a JSON object, such as {"LTRB": true}')
    for name, value in changes.items():
        default = look_up(DEFAULTS, name, "parameter")
        if isinstance(default, str):
            _check_pattern(name, value)
        elif isinstance(default, bool) and value not in (True, False):
            raise InputError(f"{name} must be true or false, not {value!r}")
        elif isinstance(default, float) and not (isinstance(value, int | float) and 0 <= value <= 1):
            raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
    return DEFAULTS | changes


def _check_pattern(name: str, pattern: Any) -> None:
    try:
        re.compile(pattern)
    except (re.error, TypeError) as error:
        raise InputError(f"{name} is not a regular expression ({error})") from None
