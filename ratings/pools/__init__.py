"""Pools: their rules, set ratings, and the comparison of systems."""
