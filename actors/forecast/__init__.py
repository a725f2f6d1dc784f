"""The forecast for the Monday call, and the managers' weekly digest of it."""
