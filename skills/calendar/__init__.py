"""Calendars: reading them, and what a meeting tells of a deal."""
