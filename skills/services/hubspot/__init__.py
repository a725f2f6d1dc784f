"""HubSpot, read by polling. Whatever has changed only names deals, which are then compared with the ledger."""
