"""Live sources. Each reads one outside service and returns events; none of them writes to the ledger."""
