"""Skills that act on the world outside. They run only from the outbox."""
