"""The steward: it watches its peers by their metadata alone, and decides when one is rotated."""

ROLE = "steward"
