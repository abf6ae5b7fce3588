"""What the code and a linked ticket add to a proposal."""

from collections.abc import Callable
from urllib.parse import quote

from bot.classify.result import CodeContext, CodeLocation
from bot.codebase.findings import CodeFindings
from bot.codebase.history import RECENT_DAYS
from bot.render import escape
from bot.trackers.ticket import Link


def likely_files_line(found: CodeFindings | None, repository_url: str) -> str:
    """The links name the indexed commit, so their lines stay right after later pushes."""
    if found is None or not found.context.likely_files:
        return ""
    links = (
        f"[{escape.code(_place(file), 200)}]({repository_url}/blob/{found.commit}/{quote(file.path)}"
        f"{f'#L{file.line}' if file.line else ''})"
        for file in found.context.likely_files
    )
    return f"Likely in {', '.join(links)}."


def code_findings(code: CodeContext | None) -> list[str]:
    """Markdown lines."""
    return _findings(code, escape.code) if code else []


def context_findings(code: CodeContext) -> list[str]:
    """Lines for a terminal."""
    likely = [f"Likely in {', '.join(map(_place, code.likely_files))}"] if code.likely_files else []
    return [*_findings(code, lambda words: f'"{words}"'), *likely]


def ticket_line(link: Link | None) -> str:
    if link is None or link.needs_description:
        return ""
    if (ticket := link.ticket) is None:
        name = escape.text(str(link.reference), 100)
        request = (
            f"I could not read {name}, so I went by the words here. Describe the work with `/classify <description>`."
        )
        return request if link.was_asked_for else ""
    name = "the linked page" if ticket.reference.tracker == "web" else escape.text(str(ticket.reference))
    state = f" ({escape.text(ticket.state, 40)})" if ticket.state else ""
    return f"Read with [{name}]({quote(ticket.url, safe=':/?&=%#+')}){state}: {escape.text(ticket.title, 120)}"


def _place(file: CodeLocation) -> str:
    return f"{file.path}:{file.line}" if file.line else file.path


def _findings(code: CodeContext, show: Callable[[str], str]) -> list[str]:
    is_absent = code.component_found is False and not (code.errors_found or code.stack_trace_verified)
    findings = [
        (code.components, f"Found in the code: {', '.join(map(show, code.components))}"),
        (is_absent, "Nothing that the issue names was found in the code"),
        (code.errors_found, f"Error messages in the code: {', '.join(map(show, code.errors_found))}"),
        (code.stack_trace_verified, "The stack trace matches the code"),
        (code.git_history_relevant, f"That code changed in the last {RECENT_DAYS} days"),
        (code.project_docs, f"Project docs: {', '.join(map(show, code.project_docs))}"),
    ]
    return [line for applies, line in findings if applies]
