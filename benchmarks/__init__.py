"""Timings of the real product, through the interfaces that users call."""
