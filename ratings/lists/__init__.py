"""Rating lists: live, as of a day, and official."""
