"""What the web process measures and reports: the status, its recent history, and Prometheus metrics."""
