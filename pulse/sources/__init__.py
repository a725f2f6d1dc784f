"""Runs the workspace's connections: polls them, takes their webhooks, and tests them."""
