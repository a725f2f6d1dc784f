"""Readers for the files that teams have."""
