"""What the ring reads and writes outside: its settings, its sources, and how an item becomes a signal."""
