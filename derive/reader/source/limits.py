"""What a document may cost. Going over a limit loses one formula or one file, never the run."""

FILE_BYTES = 5_000_000
INCLUDE_DEPTH = 20
INCLUDED_FILES = 1000  # for one document, counting repeats
DIRECTIVE_DEPTH = 20
MACRO_DEPTH = 100
MACRO_CALLS = 5000  # for one call in the document
FILE_MACRO_CALLS = 300_000
FORMULA_LENGTH = 20_000  # in characters
FILE_EXPANSION = 10_000_000  # characters that macros may produce in one document
NESTING = 50
ROWS = 100  # in a display
SEPARATORS = 300  # commas, alignment signs and wide spaces in a row, outside brackets
FRUITLESS_SEARCH = 2_000_000  # characters of a file passed in looking for closing signs that never come


class LimitError(Exception):
    """A formula is refused."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message
