class InputError(ValueError):
    """A user's mistake. The message names the cause and the cure, and is shown as it is."""


class NeedsChoice(InputError):
    """A file can be read in several ways. `choices` holds the values that each key may take."""

    def __init__(self, message: str, choices: dict[str, list[str]]) -> None:
        super().__init__(message)
        self.choices = choices
