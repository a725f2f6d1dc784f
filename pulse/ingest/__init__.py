"""From files to events: tells what each file is, and reads it against what the ledger already holds."""
