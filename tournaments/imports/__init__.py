"""Importing results: who is who, what is already here, the plan, and storing it."""
