"""What commands and pages show of the ring, read straight from the ledger."""
