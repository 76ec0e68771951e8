"""Size limits of a user's table."""

MAX_FILE_BYTES = 50 * 2**20
MAX_ROWS = 200_000
MAX_ROW_NUMBER = 6 * MAX_ROWS
"""Empty rows do not count toward MAX_ROWS, but they have a limit too."""
MAX_COLUMNS = 200
MAX_COLUMN_NUMBER = 2 * MAX_COLUMNS
MAX_SHEET_CELLS = 10_000_000
MAX_GROUPS = 20_000
MAX_NAME_LENGTH = 200
MAX_MAGNITUDE = 1e60
"""Its reciprocal is the minimum, so that fourth powers stay within double precision."""

TOO_MANY_BYTES = f"is larger than the limit of {MAX_FILE_BYTES >> 20} MB"
TOO_MANY_ROWS = f"the table has more rows than the limit of {MAX_ROWS:,}"
TOO_MANY_COLUMNS = f"the table has more columns than the limit of {MAX_COLUMNS}"
