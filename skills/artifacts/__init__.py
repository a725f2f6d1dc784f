"""Documents about a deal or an agent's material: templates, the one model call, and checks on what it writes."""
