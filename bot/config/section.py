from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A part of `.github/triagist.yml`. Unknown keys are mistakes, so they are rejected."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
