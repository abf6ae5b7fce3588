import pytest

NOTES = """\
## Sync, 3 March

Attendees: Kim, Lee

### Action items

- Add a search box to the dashboard
- @kim to document the backup procedure
- Fix the critical crash on checkout
- [x] Upgrade the linter

Maybe we should think about caching?
"""


class Meeting:
    """An issue that holds notes, and what people do with it."""

    def __init__(self, server, repo, author, body=NOTES, title="Weekly sync"):
        self.server, self.repo = server, repo
        self.issue = author.open_issue(repo, title, body)
        server.settle()

    def say(self, person, words):
        comment = person.comment(self.issue, words)
        self.server.settle()
        return comment

    @property
    def lists(self):
        return [
            comment
            for comment in self.issue.comments
            if comment.author.login.endswith("[bot]") and "triagist:offer-" in comment.body
        ]

    @property
    def list(self):
        return self.lists[-1]

    @property
    def answer(self):
        return self.issue.comments[-1].body

    @property
    def created(self):
        return [issue for issue in self.repo.issues if issue.author.login.endswith("[bot]")]

    @property
    def titles(self):
        return [issue.title for issue in self.created]

    def react(self, person, content, until):
        person.react(self.list, content)
        self.server.github.wait_until(lambda: until in self.list.body)
        self.server.settle()


@pytest.fixture
def open_notes(server, repo, sam):
    return lambda *text, repo=repo, server=server, author=sam, **title: Meeting(server, repo, author, *text, **title)


@pytest.fixture
def proposed(open_notes, sam):
    meeting = open_notes()
    meeting.say(sam, "/extract-issues")
    return meeting
