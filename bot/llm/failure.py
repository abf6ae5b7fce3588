"""Why there is no answer from the model."""

UNFIT = "gave an answer that does not fit the schema"
UNQUOTED = "did not quote the text"


class ModelFailure(Exception):
    """The message ends the sentence "The language model ...". It is shown in public, so never the service's own."""

    def __init__(self, message: str, tokens: int | None = None) -> None:
        super().__init__(message)
        self.tokens = tokens  # what the request cost, if that is known
