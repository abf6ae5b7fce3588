import pytest

from bot.store.watches import watches

RULES = "classifier: rules\n"


@pytest.fixture
def repo(new_repo):
    """The keyword rules make each level of confidence easy to reach."""
    return new_repo(RULES)


@pytest.fixture
def opened(server, repo, sam):
    def open_issue(title="Fix crash: error and exception on save", body="It happens every time.", **options):
        issue = sam.open_issue(options.pop("repo", repo), title, body, **options)
        server.settle()
        return issue

    return open_issue


@pytest.fixture
def polled(server, github):
    """Waits until the watcher has seen the reactions so far, and they are handled."""

    def wait():
        for _ in range(2):
            count = len(polls())
            github.wait_until(lambda count=count: len(polls()) > count)
        server.settle()

    def polls():
        return [call for call in list(github.calls) if call.path.endswith("/graphql") and "reactions" in str(call.json)]

    return wait


@pytest.fixture
def stop_polling(server):
    def stop():
        with server.database.begin() as db:
            db.execute(watches.delete())

    return stop
