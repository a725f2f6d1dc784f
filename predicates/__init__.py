"""The predicate language, and the gates, plays, flags and forecast written in it."""
