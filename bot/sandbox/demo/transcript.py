"""The conversation in the terminal, told from the webhooks that the sandbox sent."""

import re

from rich.console import Console, Group, RenderableType
from rich.markdown import Markdown
from rich.panel import Panel
from rich.syntax import Syntax
from rich.text import Text

from bot.sandbox import Delivery, Repository, Sandbox
from bot.sandbox.refusal import Json

WIDTH = 100
EMOJI = {"+1": "👍", "hooray": "🎉"}
_FOLDED = re.compile(r"<details><summary>([^<]*)</summary>((?:(?!<details>).)*?)</details>", re.DOTALL)
_LISTED_ISSUE = re.compile(r"^- .* #(\d+)$", re.MULTILINE)
_UNSEEN = re.compile(r"<!--.*?-->|</?sub>|\u2060")
_LINK = re.compile(r"\[((?:\\.|[^]\\])*)\]\(http[^)]*\)")


class Transcript:
    def __init__(self, github: Sandbox, repository: Repository, unfold: bool) -> None:
        self._github, self._repository, self._unfold = github, repository, unfold
        self._console = Console(highlight=False)
        self._console.width = min(self._console.width, WIDTH)
        self._told = 0

    def chapter(self, title: str) -> None:
        self._console.print()
        self._console.rule(Text(title, "bold"), style="dim")
        self._console.print()

    def aside(self, words: str) -> None:
        self._console.print(Text(f"\n{words}", "dim"))

    def reaction(self, login: str, content: str) -> None:
        self._line(login, f"reacted {EMOJI[content]}")

    def file(self, path: str, text: str) -> None:
        syntax = Syntax(text.rstrip(), "markdown", theme="ansi_dark", word_wrap=True)
        self._console.print(Panel(syntax, title=Text(path, "bold"), title_align="left", border_style="green"))

    def catch_up(self) -> None:
        deliveries = self._github.webhooks.deliveries[self._told :]
        self._told += len(deliveries)
        # Of several versions of one text, a reader would see only the last.
        versions: dict[object, list[Delivery]] = {}
        for delivery in deliveries:
            subject = _subject(delivery)
            versions[subject] = [*versions.pop(subject, []), delivery]
        for each in versions.values():
            self._tell(each[0], each[-1].payload)

    def _tell(self, delivery: Delivery, payload: Json) -> None:
        who, issue = payload["sender"]["login"], payload.get("issue") or payload.get("pull_request", {})
        match delivery.event, delivery.action:
            case "issues", "opened" if who == self._github.app.bot.login:
                self._line(who, f"opened #{issue['number']} ", (issue["title"], "bold"))
            case "issues" | "pull_request", "opened":
                kind = "issue" if delivery.event == "issues" else "pull request"
                body = issue["body"]
                self._box(who, f"opened {kind} #{issue['number']}", Text(issue["title"], "bold"), body)
            case "issues", "labeled" | "unlabeled":
                label = (f" {payload['label']['name']} ", "reverse")
                verb, preposition = ("added", "to") if delivery.action == "labeled" else ("removed", "from")
                self._line(who, f"{verb} ", label, f" {preposition} #{issue['number']}")
            case "issue_comment", "created" | "edited":
                verb = "commented" if delivery.action == "created" else "edited its comment"
                self._box(who, f"{verb} on #{issue['number']}", None, payload["comment"]["body"])
            case "push", _:
                for commit in payload["commits"]:
                    self._line(
                        who, "committed ", (commit["message"].partition("\n")[0].replace("\u2060", ""), "italic")
                    )

    def _colour(self, login: str) -> str:
        return "magenta" if login == self._github.app.bot.login else "cyan"

    def _line(self, who: str, *words: str | tuple[str, str]) -> None:
        self._console.print(Text.assemble("   ", (who, f"bold {self._colour(who)}"), " ", *words))

    def _box(self, who: str, did: str, heading: Text | None, markdown: str | None) -> None:
        parts: list[RenderableType] = [heading] if heading else []
        parts += [self._markdown(markdown)] if markdown else []
        title = Text.assemble((who, "bold"), f" {did}")
        self._console.print(Panel(Group(*parts), title=title, title_align="left", border_style=self._colour(who)))

    def _markdown(self, text: str) -> Markdown:
        """As GitHub shows a comment: each line break kept, details folded, boxes, and listed issues with titles."""
        text = _LISTED_ISSUE.sub(self._with_title, text)
        while _FOLDED.search(text):
            text = _FOLDED.sub(r"▾ \1\n\2" if self._unfold else r"▸ \1", text)
        text = _UNSEEN.sub("", text).replace("- [x] ", "☑ ").replace("- [ ] ", "☐ ").replace("\n", "  \n")
        # Only links to the sandbox occur, and it is gone by the time that anyone could click.
        return Markdown(_LINK.sub(r"\1", text), code_theme="ansi_dark", inline_code_theme="ansi_dark")

    def _with_title(self, line: re.Match[str]) -> str:
        titles = {issue.number: issue.title for issue in self._repository.issues}
        return f"{line[0]} {titles.get(int(line[1]), '')}"


def _subject(delivery: Delivery) -> object:
    payload = delivery.payload
    post = payload.get("comment") or payload.get("pull_request")
    return post["id"] if post else delivery.id
