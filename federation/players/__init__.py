"""The register of players and clubs. What can move a rating is in `ratings.players`."""
