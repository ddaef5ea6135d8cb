"""The published protocols, one module a family, over overlaps that are computed once."""
