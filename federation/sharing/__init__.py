"""Answers that are worked out once for all visitors, and kept until the public data changes."""
