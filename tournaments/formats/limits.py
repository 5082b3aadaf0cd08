"""The most that is accepted. Each is well above the largest real case that we know."""

FILE_BYTES = 256 * 2**20
UPLOAD_BYTES = 32 * 2**20
UNPACKED_BYTES = 256 * 2**20
ROWS = 2_000_000
COLUMNS = 1_000
SECTIONS = 200
ENTRANTS = 3_000
ROUNDS = 300
ROUND_NAME = 40
SCORE = 1_000_000
