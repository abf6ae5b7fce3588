"""What the code says about an issue, from whatever index this node has now."""

from dataclasses import replace

from bot.codebase.disclosure import suspects_vulnerability
from bot.codebase.findings import CodeFindings
from bot.codebase.indexer import indexer_of
from bot.github.events import Issue
from bot.runtime.context import Context
from bot.text.reading import Reading


async def search_code(ctx: Context, reading: Reading, issue: Issue) -> CodeFindings | None:
    """None while there is no index. It never waits for one, and makes no API call."""
    if not ctx.config.features.repository_context:
        return None
    indexer = indexer_of(ctx.services)
    found = indexer.cache.search(ctx.repo.id, reading)
    indexer.note_use(ctx.repo.id, found=found is not None)
    if found and found.context.likely_files and not ctx.repo.private:
        tags = (issue.title, issue.type.name if issue.type else "", *issue.label_names)
        if suspects_vulnerability(reading, issue.body, *tags):
            return replace(found, context=replace(found.context, likely_files=()))
    return found
