"""Alembic migrations. `ledger.database` runs them when a ledger is opened."""
