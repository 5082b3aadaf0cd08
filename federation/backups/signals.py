"""How the apps above this one hear of a restore."""

from django.dispatch import Signal

restored = Signal()
"""Sent within the restore's transaction, once the tables are filled and up to date."""
