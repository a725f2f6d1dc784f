"""Pulse beside `eventsourcing` and DBOS, on one PostgreSQL and the same cores."""
