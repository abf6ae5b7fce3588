class UserError(Exception):
    """A mistake that the user can mend. Its message is shown to them as plain text, never with a traceback."""
