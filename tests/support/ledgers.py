"""Changes that Pulse itself never makes."""


def tamper(store, statement):
    """As someone with the database's password would."""
    suffix = " ON events" if store.engine.dialect.name == "postgresql" else ""
    with store.engine.begin() as connection:
        for trigger in ("events_stay", "events_hold"):
            connection.exec_driver_sql(f"DROP TRIGGER {trigger}{suffix}")
        connection.execute(statement)
