"""Sheets: CSV, workbooks and crosstables."""
