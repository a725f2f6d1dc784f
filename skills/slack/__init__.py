"""Slack: laying a letter out, posting it, and reading what people answer."""
