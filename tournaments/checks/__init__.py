"""Every error and warning that results can get."""
