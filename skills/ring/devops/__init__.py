"""Azure DevOps: revisions of work items, and the backlog."""
