"""The board: how each deal stands, with indexes and running totals. It is a cache, and deleting it loses nothing.

A row has tags, such as a risk or the month of its close date. `board_tags` lists the deals with a tag and
`board_totals` adds them up, both by state, band, stage and owner, so that no question needs a pass over the deals.
"""
