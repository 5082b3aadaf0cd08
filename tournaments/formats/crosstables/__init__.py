"""Results as they are published: crosstables, round-robin grids and pairing lists.

`players`, `games` and `totals` also serve the programs' files, which have a line per player.
"""
