"""Following a player by mail: asking and confirming, what is new, and the sending."""
