"""Fits win probabilities to closed deals, and shows them only if they beat the stage alone on a later period."""
