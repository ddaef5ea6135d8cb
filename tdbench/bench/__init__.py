"""Experiments: planning, running and timing them."""
