"""The artifacts role: it makes each artifact once, within a budget, and keeps it."""
