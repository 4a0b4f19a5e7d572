"""Errors that a user can put right. They are shown as one message, never as a traceback."""


def storable(text: str) -> str:
    """Messages quote users' files and their names, which can hold what no database takes."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


class UserError(Exception):
    """A request that cannot be carried out, with a message that says why and what to do."""


class InputError(UserError):
    """A fault in a file, located as closely as is known."""

    def __init__(self, file: str, cause: str, line: int | None = None) -> None:
        super().__init__(file, cause, line)
        self.file, self.cause, self.line = storable(file), storable(cause), line

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.cause}"
