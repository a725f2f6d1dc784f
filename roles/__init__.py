"""Role briefs: their schema, their loader, and the handle that enforces their caps."""
