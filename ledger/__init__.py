"""The append-only ledger: event types, the SQL store, and the record derived from them."""
