"""Sizes far above real use, past which input is refused instead of exhausting time or memory."""

MAX_BYTES = 2**31
MAX_COORDINATE = 1e8
MAX_REGIONS = 200_000
"""An image."""
MAX_VERTICES = 100_000
MAX_SELF_CROSSINGS = 10_000
MAX_TOUCHING_PAIRS = 10_000_000
"""In all crowded images together."""
