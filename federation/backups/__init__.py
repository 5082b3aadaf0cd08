"""The whole federation in one file, and back: see docs/backups.md."""
