"""The table of protocols."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

from tdbench.core.errors import InputError, look_up
from tdbench.evaluators.credit import Credit
from tdbench.evaluators.mmocr import SEARCHED_SCORES
from tdbench.evaluators.overlaps import Overlaps

# Raised whenever a change here could move a score.
RULES_VERSION = 1


class Protocol(NamedTuple):
    match: str
    """The module and name of a function from `Overlaps` to `Credit`. It is imported on use, to start quickly."""
    thresholds: Mapping[str, float] = {}
    """The official value of each threshold that users may set."""
    has_ap: bool = False
    counts_characters: bool = False
    searched_scores: tuple[float, ...] = ()
    """Minimum scores, of which the protocol itself reports the best."""

    def settings(self, thresholds: Mapping[str, float]) -> dict[str, float]:
        return {key: thresholds.get(key, official) for key, official in self.thresholds.items()}

    def matcher(self, thresholds: Mapping[str, float]) -> Callable[[Overlaps], Credit]:
        return partial(resolve_name(f"{__package__}.{self.match}"), **self.settings(thresholds))


PROTOCOLS = {
    "icdar15": Protocol("iou:icdar15", {"iou": 0.5, "ignore": 0.5}, has_ap=True),
    "icdar13": Protocol("icdar2013:icdar13", {"tr": 0.8, "tp": 0.4}),
    "deteval": Protocol("icdar2013:deteval", {"tr": 0.8, "tp": 0.4}),
    "totaltext": Protocol("totaltext:totaltext", {"tr": 0.7, "tp": 0.6}),
    "ctw1500": Protocol("ctw1500:official", {"iou": 0.5}, has_ap=True),
    "ctw1500-psenet": Protocol("ctw1500:psenet", {"iou": 0.5}, has_ap=True),
    "td500": Protocol("td500:td500", {"iou": 0.5}, has_ap=True),
    "tiou": Protocol("tightness:tiou"),
    "siou": Protocol("tightness:siou"),
    "mmocr": Protocol("mmocr:mmocr", has_ap=True, searched_scores=SEARCHED_SCORES),
    "tedeval": Protocol("tedeval:tedeval", counts_characters=True),
    "cleval": Protocol("cleval:cleval", counts_characters=True),
}


def given_thresholds(**thresholds: float | None) -> dict[str, float]:
    return {key: value for key, value in thresholds.items() if value is not None}


def check_settings(protocols: Iterable[str], thresholds: Mapping[str, float]) -> None:
    settable = {key for name in protocols for key in look_up(PROTOCOLS, name, "protocol").thresholds}
    for key, value in thresholds.items():
        if key not in settable:
            raise InputError(f"{key} does not apply to {', '.join(protocols)}")
        if not 0 < value <= 1:
            raise InputError(f"{key} must be above 0 and at most 1, not {value}")


def signature(name: str, thresholds: Mapping[str, float], min_score: object, fingerprint: str) -> str:
    settings = PROTOCOLS[name].settings(thresholds).items()
    # A half goes without saying for these two, whereas tr and tp have rival official values.
    choices = [f"{key}:{value}" for key, value in settings if key not in ("iou", "ignore") or value != 0.5]
    return "|".join([name, *choices, f"score:{min_score}", f"gt:{fingerprint}", f"v:{RULES_VERSION}"])
