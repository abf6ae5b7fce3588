"""`.github/triagist.yml`. Every key is optional."""

from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from bot.classify.result import WORKFLOWS, Workflow
from bot.config.reading import read_yaml
from bot.config.routing import RoutingConfig
from bot.config.section import LOWER_CASE, ONE_OR_MORE, Section
from bot.config.tasks import TasksConfig

LabelName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50)]
Names = Annotated[tuple[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)], ...], ONE_OR_MORE]


class Labels(Section):
    development: LabelName = "workflow:development"
    performance: LabelName = "workflow:performance"
    migration: LabelName = "workflow:migration"
    research: LabelName = "workflow:research"
    product_design: LabelName = Field("workflow:product-design", alias="product-design")
    unconfirmed: LabelName = "workflow:unconfirmed"

    @model_validator(mode="after")
    def _are_distinct(self) -> Self:
        if len({name.casefold() for name in self.by_meaning.values()}) <= len(WORKFLOWS):
            raise ValueError("each type needs a label of its own")
        return self

    @property
    def by_meaning(self) -> dict[Workflow | Literal["unconfirmed"], str]:
        return {**{workflow: self.of(workflow) for workflow in WORKFLOWS}, "unconfirmed": self.unconfirmed}

    def of(self, workflow: Workflow) -> str:
        return str(getattr(self, workflow.replace("-", "_")))

    def meaning(self, label: str) -> Workflow | Literal["unconfirmed"] | None:
        return next((meaning for meaning, name in self.by_meaning.items() if name.casefold() == label.casefold()), None)


class Thresholds(Section):
    high: int = Field(80, ge=0, le=100)
    """From this confidence the label goes on at once."""
    medium: int = Field(60, ge=0, le=100)
    """From this confidence the comment names a guess."""

    @model_validator(mode="after")
    def _are_in_order(self) -> Self:
        if self.medium > self.high:
            raise ValueError(f"medium ({self.medium}) must not be above high ({self.high})")
        return self


class Ignore(Section):
    labels: Names = ()
    authors: Names = ()
    titles: Names = ()
    """Words that the title contains."""


class Features(Section):
    classify: bool = True
    """Classify new issues."""
    reactions: bool = True
    """Let people decide by reaction."""
    extract_issues: bool = True
    duplicates: bool = True
    learning: bool = True
    """Adapt the classifier to the maintainers' decisions."""
    repository_context: bool = True
    linked_tickets: bool = True
    language_model: bool = True
    """Use the operator's language model, if there is one."""


class RepoConfig(Section):
    classifier: Annotated[Literal["model", "rules"], LOWER_CASE] = "model"
    comments: Annotated[Literal["always", "uncertain", "never"], LOWER_CASE] = "always"
    """When a new issue gets the confirmation comment."""
    dry_run: bool = False
    """Log what would be done, and write nothing."""
    labels: Labels = Labels()
    thresholds: Thresholds = Thresholds()
    ignore: Ignore = Ignore()
    trusted_bots: Names = ()
    """Bots whose issues are classified, and who count as having the triage role."""
    learn_labels: Names = ()
    """Further labels to learn from the repository's history and apply; `*` matches any text."""
    features: Features = Features()
    tasks: TasksConfig = TasksConfig()
    routing: RoutingConfig = RoutingConfig()

    def trusts(self, bot_login: str) -> bool:
        return _account(bot_login) in map(_account, self.trusted_bots)

    def ignores(self, title: str, author: str, labels: tuple[str, ...]) -> bool:
        return (
            _account(author) in map(_account, self.ignore.authors)
            or any(words.casefold() in title.casefold() for words in self.ignore.titles)
            or not set(map(str.casefold, labels)).isdisjoint(map(str.casefold, self.ignore.labels))
        )


def _account(login: str) -> str:
    return login.casefold().removeprefix("@").removesuffix("[bot]")


@lru_cache(256)
def parse_config(text: str) -> RepoConfig:
    """Raises UserError with the line and the cause."""
    return read_yaml(text, RepoConfig)
