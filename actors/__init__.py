"""One shard that hosts any agent, its Ray shell, and each agent's behaviour."""
