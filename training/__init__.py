"""Trains the extractor's heads on the calls in `calls/`."""
