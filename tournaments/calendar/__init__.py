"""Announcing tournaments, and following them until they have results."""
