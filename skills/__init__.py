"""What an agent can do, one folder a kind. A source returns events and sends nothing."""
