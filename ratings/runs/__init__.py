"""Rating a pool: loading its history, storing its ratings, restatements and the worker."""
