"""The one exception that bad input raises."""

from __future__ import annotations


class DeriveError(Exception):
    """Input that cannot be used. The message names the cause, and the place when there is one."""

    def __init__(self, message: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message, path, line)
        self.message, self.path, self.line = message, path, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message
