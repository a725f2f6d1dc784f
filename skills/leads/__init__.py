"""Leads: the three channels that they come by, and the events that one gives."""
