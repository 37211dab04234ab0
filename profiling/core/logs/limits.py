"""How much a log may ask of the machine. Each limit is well above real use."""

MB = 2**20
GB = 2**30

MAX_UPLOAD_BYTES = 4 * GB
MAX_EXPANDED_BYTES = 100 * GB
MAX_EXPANSION = 500
"""How many times its own size an upload may expand to, once it has expanded to the size below."""
FREE_EXPANSION_BYTES = GB
MAX_ARCHIVE_DEPTH = 4
MAX_ARCHIVE_FILES = 20_000
MAX_DECOMPRESSOR_BYTES = 256 * MB
MAX_LINE_BYTES = 256 * 2**10
"""A longer line is unreadable."""
MAX_UNBROKEN_BYTES = 8 * MB
"""A file that goes on for longer without a line end is refused."""
MAX_FORMAT_LENGTH = 4000
MAX_HEADERS = 100
"""Different `#Fields` lines in one chunk."""
MAX_TIME_SPELLINGS = 2000
"""In one chunk. Each name of a month or a day, and each width of a number, makes another."""
