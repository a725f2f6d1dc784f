"""Finds evidence and technique in a transcript, with no language model."""
