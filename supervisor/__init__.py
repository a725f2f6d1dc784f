"""The supervisor actor, which keeps one writer on every partition."""
