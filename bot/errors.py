class UserError(Exception):
    """A mistake that the user can mend. Its message is shown to them as plain text, never with a traceback."""


class Later(Exception):
    """The job cannot go on now. It runs again from its start after `seconds`, and this counts as no failure."""

    def __init__(self, seconds: float, reason: str) -> None:
        super().__init__(reason)
        self.seconds = seconds
