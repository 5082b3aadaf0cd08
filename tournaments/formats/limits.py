"""The most that is accepted. Each is well above the largest real case that we know."""

FILE_BYTES = 256 * 2**20
UPLOAD_BYTES = 32 * 2**20
SENT_GAMES_BYTES = 10 * 2**20
UNPACKED_BYTES = 256 * 2**20
FOLDER_BYTES = 256 * 2**20
FOLDER_FILES = 2_000
INDEX_ROWS = 2 * FOLDER_FILES
CHOSEN_FILES = 1_000
"""That a browser sends one by one, and not in a ZIP."""
WORKBOOK_MEMORY = 2 * 2**30
WORKBOOK_SECONDS = 120
ROWS = 2_000_000
FIDE_LINES = 5_000_000
FIDE_BYTES = 2**30
"""Of FIDE's player list, unpacked. Only the lines that are kept are held in memory."""
FIDE_FEDERATION = 300_000
FIDE_UNSIFTED = 20_000
"""The players that are kept of it: with a federation chosen, and without."""
COLUMNS = 1_000
CELLS = 20_000_000
CROSSTABLE_ROWS = 50_000
SECTIONS = 1_000
ENTRANTS = 3_000
ROUNDS = 300
ROUND_NAME = 40
GAME_ID = 200
COUNTRY = 40
SCORE = 1_000_000
RATING = 99_999
EARLIER_GAMES = 1_000_000
