"""What an officer does to players: editing, merging, moving, erasing and player lists."""
