"""Several files as one import: archives, the index, and sheets of starting ratings."""
