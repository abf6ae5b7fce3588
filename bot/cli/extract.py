"""`triagist extract`: the issues in a note."""

import json
from dataclasses import asdict
from typing import TextIO

import click

from bot.cli.files import TEXT_FILE, read_text
from bot.extract.notes import USUAL_LIMIT, extract_issues
from bot.extract.proposal import Proposal


@click.command()
@click.argument("file", type=TEXT_FILE, default="-")
@click.option("--format", "output", type=click.Choice(["text", "json"], case_sensitive=False), default="text")
@click.option(
    "--limit", type=click.IntRange(min=1), default=USUAL_LIMIT, show_default=True, help="The most to propose."
)
def extract(file: TextIO, output: str, limit: int) -> None:
    """Propose issues from the notes in FILE (Markdown or plain text), or from standard input."""
    extraction = extract_issues(read_text(file), limit)
    count = len(extraction.proposals)
    summary = f"Extracted {count} issue{'' if count == 1 else 's'} from note content"
    if extraction.has_more:
        summary += "; it holds more, so raise --limit to see them"
    if output == "json":
        issues = [asdict(proposal) for proposal in extraction.proposals]
        record = {"issues": issues, "summary": summary, "total_blocks_analyzed": extraction.total_blocks}
        click.echo(json.dumps(record, indent=2, ensure_ascii=False))
    else:
        click.echo("\n".join([*(_shown(*numbered) for numbered in enumerate(extraction.proposals, 1)), summary]))


def _shown(number: int, proposal: Proposal) -> str:
    facts = [proposal.confidence, f"{proposal.priority} priority", *proposal.labels]
    if proposal.owner:
        facts.append(f"owner {proposal.owner}")
    lines = [
        f"{number}. {proposal.name}",
        f"   {', '.join(facts)}",
        f"   line {proposal.first_line}: {proposal.rationale}",
    ]
    return "\n".join(lines) + "\n"
