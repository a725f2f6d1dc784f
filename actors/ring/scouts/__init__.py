"""The five scouts: short-lived readers in one cage. See docs/scouts.md."""
