"""Background work: the live recalculation, and the runs that someone asked for."""
