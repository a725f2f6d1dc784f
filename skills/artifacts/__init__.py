"""Documents about a deal: their templates, the one model call, and the checks on what it writes."""
