"""Sheets: CSV and workbooks, and the checks of a line per player."""
