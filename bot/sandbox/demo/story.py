"""People open issues and react. Everything that the bot does comes from the real server."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bot.errors import UserError
from bot.sandbox import Comment, Issue, Refusal, Repository, Sandbox
from bot.sandbox.demo.transcript import Transcript
from bot.sandbox.process import UNPACED, NotStarted, ServerProcess

FILES = {
    "README.md": "# Shop\n",
    ".github/triagist.yml": "tasks:\n  batch_seconds: 0\n",
    "shop/search.py": (
        "def search_products(catalogue, words):\n    return [item for item in catalogue if words in item.name]\n"
    ),
    "shop/checkout.py": "def checkout(cart):\n    return sum(line.price for line in cart)\n",
}
TITLE = "Product search is slow on large catalogues"
BODY = "`search_products` takes 8 seconds with 50,000 products, and the CPU stays at 100%."
NOTES_TITLE = "Notes from Tuesday's planning meeting"
NOTES = """\
Orders are up 12% since the redesign.

**Action items**
- Fix the crash when a coupon has expired
- Migrate the image store to S3
- Maybe add a dark mode later
"""


def play(title: str | None, body: str | None, *, unfold: bool) -> None:
    try:
        _play(title, body, unfold)
    except (NotStarted, TimeoutError) as error:
        raise UserError(f"The demo stopped. {error}".rstrip()) from None


def _play(title: str | None, body: str | None, unfold: bool) -> None:
    with TemporaryDirectory(prefix="triagist-demo-") as folder, Sandbox() as github:
        repository = github.repository("acme/shop", FILES, installed=False)
        transcript = Transcript(github, repository, unfold)
        transcript.aside("Starting `triagist serve` against a local stand-in for GitHub…")
        with ServerProcess(github, Path(folder), {**UNPACED, "POLL_SECONDS": "0.3"}) as server:
            github.install(repository)
            server.settle(within=3)
            story = Story(server, repository, transcript)
            if title is None:
                story.triage(TITLE, BODY)
                story.extract()
                transcript.aside('Try an issue of your own: triagist demo "Upgrade to Django 5"')
            else:
                story.triage(title, body)


class Story:
    def __init__(self, server: ServerProcess, repository: Repository, transcript: Transcript) -> None:
        self._server, self._github, self._repository, self._transcript = server, server.github, repository, transcript
        self._sam = self._github.user("sam")
        self._maya = self._github.member(repository, "maya", "write")

    def triage(self, title: str, body: str | None) -> None:
        self._transcript.chapter("An issue is classified")
        try:
            issue = self._sam.open_issue(self._repository, title, body)
        except Refusal as refusal:
            cause = (refusal.errors or [{}])[0].get("message", "the title is empty")
            raise UserError(f"GitHub would refuse this issue: {cause}") from None
        proposal = self._answer_on(issue)

        self._transcript.chapter("A maintainer decides")
        has_guess = "👍" in proposal.body
        self._react(proposal, "+1" if has_guess else "hooray")
        for path, text in self._task_files().items():
            self._transcript.file(path, text)

    def extract(self) -> None:
        self._transcript.chapter("Notes become issues")
        notes = self._maya.open_issue(self._repository, NOTES_TITLE, NOTES)
        self._answer_on(notes)
        self._maya.comment(notes, "/extract-issues")
        self._react(self._answer_on(notes), "+1")

    def _answer_on(self, issue: Issue) -> Comment:
        self._catch_up()
        if not issue.comments or issue.comments[-1].author is not self._github.app.bot:
            raise UserError(f"The bot did not answer. Its log:\n{self._server.log}")
        return issue.comments[-1]

    def _react(self, comment: Comment, content: str) -> None:
        """No webhook tells of a reaction, so wait until the bot's polling has found it."""
        edits = len(comment.edits)
        self._maya.react(comment, content)
        self._transcript.reaction(self._maya.login, content)
        self._github.wait_until(lambda: len(comment.edits) > edits and self._maya.login in comment.body, timeout=60)
        self._catch_up()

    def _catch_up(self) -> None:
        self._server.settle(within=3)
        self._transcript.catch_up()

    def _task_files(self) -> dict[str, str]:
        proposed = self._repository.files(self._repository.pulls[0].head) if self._repository.pulls else {}
        return {path: text for path, text in proposed.items() if path not in FILES}
