"""The model's second opinion on an issue's type. It is shown, and decides nothing."""

from bot.classify.result import Workflow
from bot.llm.consulting import Consulted, Question, consult
from bot.llm.failure import UNQUOTED, ModelFailure
from bot.llm.quotes import is_quote, plain
from bot.llm.schemas import Opinion
from bot.render import escape
from bot.runtime.context import Context
from bot.text.reading import Reading

QUESTION = Question(
    "Say which workflow fits this issue, with a quote that shows it. development: a bug or a feature to build."
    " performance: making something faster or leaner. migration: moving to another version, technology or schema."
    " research: a question to investigate or options to compare. product-design: deciding what to build or how it"
    " should look.",
    Opinion,
    most_tokens=2_000,  # models that reason first need the room
)
_MOST_PROSE, _MOST_LOGS = 6_000, 1_000


async def second_opinion(ctx: Context, reading: Reading, ours: Workflow) -> Consulted[Workflow]:
    text = "\n\n".join([reading.title, reading.prose[:_MOST_PROSE], reading.logs[:_MOST_LOGS]]).strip()
    return await consult(ctx, QUESTION, text, lambda answer: checked_opinion(answer, text, ours))


def checked_opinion(answer: Opinion, text: str, ours: Workflow) -> Consulted[Workflow]:
    if not is_quote(answer.quote, plain(text)):
        raise ModelFailure(UNQUOTED)
    verdict = f"{'also ' if answer.workflow == ours else ''}suggests **{answer.workflow}**"
    return Consulted(answer.workflow, f"A language model {verdict}, from “{escape.text(answer.quote, 160)}”.")
