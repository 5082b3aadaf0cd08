"""Who is who: player lists, likely duplicates and erasure."""
