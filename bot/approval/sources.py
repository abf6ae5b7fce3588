"""The text that a command is about: its own, the issue's, the conversation, a comment or a file."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from bot.errors import UserError
from bot.extract.notes import check_length
from bot.github.api import segments
from bot.github.contents import read_file
from bot.github.errors import GitHubError, Moved, NotFound
from bot.github.events import Comment, Issue
from bot.render import escape
from bot.runtime.context import Context
from bot.runtime.registry import Command

MOST_COMMENTS = 1_000

_THREAD = re.compile(r"(?:(?:the|this|whole) )*(?:thread|conversation)\.?", re.IGNORECASE)
_WRAPPED = re.compile(r"`(.+)`|<(.+)>|\"(.+)\"|\[.*\]\((\S+)\)")
_IN_REPOSITORY = re.compile(
    r"/(?:issues|pull)/(\d{1,9})/?(?:\?[^#]*)?(?:#(?:issuecomment-(\d{1,18})|issue-\d+))?|/blob/([^?#]+).*"
)
_PATH = re.compile(r"[^\s/]*/\S*|\S+\.\w{1,8}|[A-Z_]{4,}|[^\s/]+/.+\.(?:md|markdown|txt|rst)", re.IGNORECASE)
_COMMAND_LINE = re.compile(r"^ {0,3}/[a-z][\w-]*(?: .*)?$", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    url: str
    author: str = ""  # empty for a file
    path: str | None = None
    issue: Issue | None = None  # whose body it is

    def link(self, first_line: int, last_line: int) -> str:
        """As near to these lines as GitHub can point."""
        return f"{self.url}?plain=1#L{first_line}-L{last_line}" if self.path else self.url


@dataclass(frozen=True, slots=True)
class Source:
    name: str  # Markdown that reads well after "from"
    passages: tuple[Passage, ...]  # several only for a conversation

    @property
    def text(self) -> str:
        return "\n\n".join(passage.text for passage in self.passages)


async def read_source(ctx: Context, command: Command) -> Source:
    """Only this repository is read. Raises UserError for what is missing or too long."""
    text, comment = command.text.strip(), command.event.comment
    wrapped = _WRAPPED.fullmatch(command.arguments)
    target = next(filter(None, wrapped.groups())) if wrapped else command.arguments
    if not text:
        source = Source(f"this {'pull request' if command.issue.pull_request else 'issue'}", (_body(command.issue),))
    elif _THREAD.fullmatch(target):
        source = Source("this conversation", await _conversation(ctx, command.issue))
    elif re.fullmatch(r"#\d{1,9}", target):
        source = await _linked(ctx, f"{ctx.repo.html_url}/issues/{target[1:]}")
    elif re.fullmatch(r"https?://\S+", target, re.IGNORECASE):
        source = await _linked(ctx, target)
    elif _PATH.fullmatch(target) and "\n" not in text:
        source = await _file(ctx, target.removeprefix("./").strip("/"), ctx.repo.default_branch)
    else:
        source = Source(f"[this note]({comment.html_url})", (Passage(text, comment.html_url, comment.user.login),))
    check_length(len(source.text))
    return source


def _body(issue: Issue) -> Passage:
    return Passage(issue.body, issue.html_url, issue.user.login, issue=issue)


def _said(comment: Comment) -> Passage:
    return Passage(_COMMAND_LINE.sub("", comment.body), comment.html_url, comment.user.login)


async def _conversation(ctx: Context, issue: Issue) -> tuple[Passage, ...]:
    passages, length, count = [_body(issue)], len(issue.body), 0
    async for item in ctx.github.items(f"/issues/{issue.number}/comments"):
        if (count := count + 1) > MOST_COMMENTS:
            raise UserError(
                f"This conversation has more than {MOST_COMMENTS:,} comments. Give the link of one instead."
            )
        if not (comment := Comment.model_validate(item)).user.is_bot:
            passages.append(_said(comment))
            check_length(length := length + len(comment.body))
    return tuple(passages)


async def _linked(ctx: Context, url: str) -> Source:
    home = ctx.repo.html_url
    found = _IN_REPOSITORY.fullmatch(url[len(home) :]) if url.lower().startswith(home.lower()) else None
    if not found:
        raise UserError("A link must lead to an issue, a comment or a file in this repository.")
    if found[3]:
        place, branch = unquote(found[3]), ctx.repo.default_branch
        ref = branch if place.startswith(f"{branch}/") else place.partition("/")[0]
        return await _file(ctx, place[len(ref) + 1 :], ref)
    try:
        if found[2]:
            passage = _said(Comment.model_validate(await ctx.github.get(f"/issues/comments/{found[2]}")))
        else:
            passage = _body(Issue.model_validate(await ctx.github.get(f"/issues/{found[1]}")))
    except (NotFound, Moved):
        raise UserError(f"That {'comment' if found[2] else 'issue'} is not in this repository.") from None
    return Source(f"[this {'comment' if found[2] else 'issue'}]({passage.url})", (passage,))


async def _file(ctx: Context, path: str, ref: str) -> Source:
    """At one commit, so that links to its lines stay true."""
    commit = await _commit(ctx, ref)
    text = await read_file(ctx.github, path, commit) if commit else None
    if text is None:
        raise UserError(f"There is no file `{path}` on `{ref}`.")
    url = f"{ctx.repo.html_url}/blob/{commit}/{segments(path)}"
    return Source(f"[{escape.code(path)}]({url})", (Passage(text, url, path=path),))


async def _commit(ctx: Context, ref: str) -> str | None:
    try:
        return str((await ctx.github.get("/commits", sha=ref, per_page=1))[0]["sha"])
    except GitHubError as error:
        if isinstance(error, NotFound) or error.status in (409, 422):  # 409: an empty repository
            return None
        raise
