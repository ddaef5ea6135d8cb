import re
from collections.abc import Collection

_NUMBERED = re.compile(r"^(?:img|image)?[_-]?0*(?=\d+$)")


def match_names(wanted: Collection[str], offered: Collection[str]) -> dict[str, str]:
    """Map wanted image ids to the offered ids that mean the same image.

    Case, an `img` prefix and leading zeros may differ, but only if that explains one whole side:
    a partial match of that kind is more likely two unrelated numberings.
    """
    exact = {name: name for name in wanted if name in offered}
    if len(exact) == min(len(wanted), len(offered)):
        return exact
    wanted_keys, offered_keys = ({_NUMBERED.sub("", name.lower()): name for name in side} for side in (wanted, offered))
    loose = {name: offered_keys[key] for key, name in wanted_keys.items() if key in offered_keys}
    distinct = len(wanted_keys) == len(wanted) and len(offered_keys) == len(offered)
    return loose if distinct and len(loose) == min(len(wanted), len(offered)) else exact
