"""The front door: commands, settings and the HTTP API, and the one place where things are wired together."""
