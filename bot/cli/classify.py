"""`triagist classify`"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TextIO, cast

import click
import orjson

from bot.classify.classifier import classify as classify_reading
from bot.classify.record import IssueSource, UserInteraction, as_yaml, classification_record
from bot.classify.result import Classification, CodeContext, Evidence, Level
from bot.cli.context import follow_link, open_checkout
from bot.cli.files import TEXT_FILE, read_rows, read_text
from bot.errors import UserError
from bot.render.context import context_findings
from bot.render.escape import printable
from bot.render.route import route_text
from bot.route.record import routing_record
from bot.route.router import route
from bot.route.values import Policy, Project, Routing
from bot.text.reading import Reading, read_description, read_issue
from bot.trackers.ticket import Link

SIZE_LIMIT = 1_000_000
_CHUNK = 64


@dataclass(frozen=True, slots=True)
class Checkout:
    """What `--repo` adds. The defaults stand for no repository."""

    fixed_text: frozenset[str] = frozenset()
    search: Callable[[Reading], CodeContext] | None = None
    policy: Policy = field(default_factory=Policy)
    project: Project | None = field(default_factory=Project)  # None: the config switches routing off
    rules: bool = False
    thresholds: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Issue:
    reading: Reading
    is_notes: bool
    link: Link | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    result: Classification
    code: CodeContext | None
    source: IssueSource
    routing: Routing | None
    level: Level


@click.command()
@click.argument("text", nargs=-1)
@click.option("--file", type=TEXT_FILE, help="Read the description from a file. Its first line is the title.")
@click.option("--batch", type=TEXT_FILE, help="JSON Lines of {title, body}. Prints one JSON object a line.")
@click.option("--format", "output", type=click.Choice(["text", "json", "yaml"], case_sensitive=False))
@click.option("--rules", is_flag=True, help="Use the keyword rules instead of the model.")
@click.option(
    "--repo",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkout whose code, issue templates and config are taken into account.",
)
def classify(
    text: tuple[str, ...], file: TextIO | None, batch: TextIO | None, output: str | None, rules: bool, repo: Path | None
) -> None:
    """Choose the workflow and route for a description.

    Give it as TEXT, in a file or on standard input. It may be a ticket, such as PROJ-456 or an issue's URL.
    """
    if sum(map(bool, (text, file, batch))) > 1:
        raise click.UsageError("Give only one of TEXT, --file and --batch.")
    checkout = _read_checkout(repo) if repo else Checkout()
    checkout = replace(checkout, rules=rules or checkout.rules)
    if batch:
        separator = {"yaml": "---\n", "text": "\n"}.get(output or "json", "")
        rows = read_rows(batch)
        while chunk := list(islice(rows, _CHUNK)):
            issues = [_batch_issue(row["title"], row["body"], checkout) for row in chunk]
            lines = [f"{separator}{_formatted(answer, output or 'json')}" for answer in _answers(issues, checkout)]
            click.echo("\n".join(lines))
    else:
        description = _description(text, file)
        reading = read_description(description, checkout.fixed_text)
        body = description.strip().partition("\n")[2] if reading.title else description
        [answer] = _answers([Issue(reading, _is_notes(reading.title, body), follow_link(reading, repo))], checkout)
        click.echo(_formatted(answer, output or "text"))


def _description(text: tuple[str, ...], file: TextIO | None) -> str:
    if text and text != ("-",):
        description = " ".join(text)
    else:
        file = file or cast(TextIO, click.open_file("-", encoding="utf-8-sig"))
        description = "" if file.isatty() else read_text(file)
    if not description.strip():
        raise UserError('Nothing to classify. Try: triagist classify "Search is slow"')
    _check_size(description)
    return description


def _check_size(description: str) -> None:
    if len(description) > SIZE_LIMIT:
        raise UserError(f"A description has {len(description):,} characters; the limit is {SIZE_LIMIT:,}.")


def _read_checkout(root: Path) -> Checkout:
    # Imported here, since a run without --repo should not wait for them.
    from bot.cli.checkout_routing import read_config, read_project
    from bot.codebase.search import search
    from bot.text.templates import template_text

    files = (root / ".github" / "ISSUE_TEMPLATE").glob("*")
    templates = (template_text(f.name, f.read_text(encoding="utf-8", errors="replace")) for f in files if f.is_file())
    config = read_config(root)
    return Checkout(
        frozenset().union(*templates),
        partial(search, open_checkout(root)) if config.features.repository_context else None,
        config.routing.policy,
        read_project(root, config.routing) if config.routing.enabled else None,
        config.classifier == "rules",
        (config.thresholds.high, config.thresholds.medium),
    )


def _batch_issue(title: str, body: str, checkout: Checkout) -> Issue:
    _check_size(title + body)
    return Issue(read_issue(title, body, checkout.fixed_text), _is_notes(title, body))


def _is_notes(title: str, body: str) -> bool:
    if not body:
        return False
    from bot.extract.notes import looks_like_notes  # slow to import, and a one-line description needs none of it

    return looks_like_notes(title, body)


def _answers(issues: list[Issue], checkout: Checkout) -> list[Answer]:
    """One step for all the issues, then the next, which keeps that step's tables in the processor's cache."""
    readings = [issue.link.reading if issue.link else issue.reading for issue in issues]
    codes = [checkout.search(reading) if checkout.search else None for reading in readings]
    results = list(map(partial(_classified, checkout.rules), issues, readings, codes))
    return list(map(partial(_routed, checkout), issues, readings, codes, results))


def _classified(rules: bool, issue: Issue, reading: Reading, code: CodeContext | None) -> Classification:
    evidence = Evidence(code=code, is_notes=issue.is_notes)
    if issue.link is None:
        return classify_reading(reading, evidence, rules=rules)
    return issue.link.classified(classify_reading(reading, issue.link.evidence(evidence), rules=rules))


def _routed(
    checkout: Checkout, issue: Issue, reading: Reading, code: CodeContext | None, result: Classification
) -> Answer:
    files = [location.path for location in code.likely_files] if code else []
    project = checkout.project
    routing = route(reading, result.task_type, checkout.policy, project, files=files) if project else None
    source = (issue.link and issue.link.source) or IssueSource()
    return Answer(result, code, source, routing, result.level(*checkout.thresholds))


def _formatted(answer: Answer, output: str) -> str:
    if output == "text":
        return printable(_summary(answer))
    record: dict[str, Any] = {
        "classification": classification_record(
            answer.result, answer.code, answer.source, UserInteraction(answer.level)
        ),
        "routing": answer.routing and routing_record(answer.routing),
    }
    return as_yaml(record).rstrip("\n") if output == "yaml" else orjson.dumps(record).decode()


def _summary(answer: Answer) -> str:
    result, source = answer.result, answer.source
    lines = [
        f"Type: {result.task_type}",
        f"Confidence: {result.confidence}% ({answer.level})",
        f"Keywords: {', '.join(result.keywords) or 'none'}",
        *([f"Source: {source.identifier} ({source.title})"] if source.identifier else []),
        *(f"Context: {finding}" for finding in (context_findings(answer.code) if answer.code else ())),
        f"Reasoning: {result.reasoning}",
        *([route_text(answer.routing)] if answer.routing else []),
    ]
    if result.parts:
        lines += ["", "This holds several tasks, which are easier to track apart:"]
        lines += [f"  {number}. {part}" for number, part in enumerate(result.parts, 1)]
    if result.question:
        lines += ["", result.question, *(f"  - {option}" for option in result.options)]
    return "\n".join(lines)
