"""The ring: a chief of staff, an architect with its reviewer and compliance checker, a steward, and scouts."""
