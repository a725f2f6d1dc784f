"""What people tap and type in Slack, on its way to the ledger."""
