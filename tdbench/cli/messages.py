import sys
from collections.abc import Iterable


def inform(message: object) -> None:
    print(message, file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        inform(f"warning: {warning}")
