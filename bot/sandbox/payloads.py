"""GitHub's JSON for accounts, repositories and conversations, shared by answers and webhooks."""

import time
from collections import Counter
from functools import lru_cache
from urllib.parse import quote

from bot.sandbox.app import App
from bot.sandbox.model import Account, Comment, Event, Installation, Issue, Label, PullRequest, Reaction, Repository
from bot.sandbox.refusal import Json

REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes")
LONG_AGO = "2020-01-01T00:00:00Z"

_USER_LINKS = {
    "followers": "followers", "following": "following{/other_user}", "gists": "gists{/gist_id}",
    "starred": "starred{/owner}{/repo}", "subscriptions": "subscriptions", "organizations": "orgs", "repos": "repos",
    "events": "events{/privacy}", "received_events": "received_events",
}  # fmt: skip
_REPOSITORY_LINKS = {
    "archive": "{archive_format}{/ref}", "assignees": "assignees{/user}", "blobs": "git/blobs{/sha}",
    "branches": "branches{/branch}", "collaborators": "collaborators{/collaborator}", "comments": "comments{/number}",
    "commits": "commits{/sha}", "compare": "compare/{base}...{head}", "contents": "contents/{+path}",
    "git_commits": "git/commits{/sha}", "git_refs": "git/refs{/sha}", "git_tags": "git/tags{/sha}",
    "issue_comment": "issues/comments{/number}", "issue_events": "issues/events{/number}", "issues": "issues{/number}",
    "keys": "keys{/key_id}", "labels": "labels{/name}", "milestones": "milestones{/number}", "pulls": "pulls{/number}",
    "notifications": "notifications{?since,all,participating}", "releases": "releases{/id}",
    "statuses": "statuses/{sha}", "trees": "git/trees{/sha}",
    **{name: name for name in (
        "contributors", "deployments", "downloads", "events", "forks", "hooks", "languages", "merges", "stargazers",
        "subscribers", "subscription", "tags", "teams",
    )},
}  # fmt: skip
_REPOSITORY_DEFAULTS: Json = {
    **dict.fromkeys(("description", "homepage", "language", "mirror_url", "license")),
    **dict.fromkeys(("fork", "has_projects", "has_wiki", "has_pages", "has_discussions", "has_downloads"), False),
    **dict.fromkeys(("forks", "forks_count", "open_issues", "open_issues_count", "stargazers_count"), 0),
    **dict.fromkeys(("watchers", "watchers_count"), 0),
    "disabled": False,
    "topics": [],
}


@lru_cache(maxsize=256)
def timestamp(seconds: int | None) -> str | None:
    return None if seconds is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


@lru_cache(maxsize=4096)
def _user(url: str, id: int, login: str, type: str, node_id: str) -> Json:
    api = f"{url}/users/{quote(login)}"
    return {
        "login": login,
        "id": id,
        "node_id": node_id,
        "type": type,
        "site_admin": False,
        "avatar_url": f"{url}/avatars/{id}",
        "gravatar_id": "",
        "url": api,
        "html_url": f"{url}/{quote(login)}",
        **{f"{name}_url": f"{api}/{path}" for name, path in _USER_LINKS.items()},
    }


@lru_cache(maxsize=2048)
def _repository_constants(url: str, full_name: str) -> Json:
    return {
        "url": f"{url}/repos/{full_name}",
        "html_url": f"{url}/{full_name}",
        "svn_url": f"{url}/{full_name}",
        **dict.fromkeys(("clone_url", "git_url", "ssh_url"), f"{url}/{full_name}.git"),
        **{f"{name}_url": f"{url}/repos/{full_name}/{path}" for name, path in _REPOSITORY_LINKS.items()},
        **_REPOSITORY_DEFAULTS,
    }


def association(repository: Repository, account: Account) -> str:
    return "OWNER" if account is repository.owner else "COLLABORATOR" if account in repository.roles else "NONE"


class Payloads:
    def __init__(self, url: str, app: App) -> None:
        self.url = url
        self._app = app

    def api_url(self, repository: Repository) -> str:
        return f"{self.url}/repos/{repository.full_name}"

    def html_url(self, subject: Repository | Issue | Comment) -> str:
        if isinstance(subject, Repository):
            return f"{self.url}/{subject.full_name}"
        if isinstance(subject, Comment):
            return f"{self.html_url(subject.issue)}#issuecomment-{subject.id}"
        kind = "pull" if isinstance(subject, PullRequest) else "issues"
        return f"{self.html_url(subject.repository)}/{kind}/{subject.number}"

    def issue_url(self, issue: Issue) -> str:
        return f"{self.api_url(issue.repository)}/issues/{issue.number}"

    def user(self, account: Account) -> Json:
        return _user(self.url, account.id, account.login, account.type, account.node_id)

    def organization(self, account: Account) -> Json:
        api = f"{self.url}/orgs/{account.login}"
        links = ("repos", "events", "hooks", "issues", "members", "public_members")
        return {
            "login": account.login,
            "id": account.id,
            "node_id": account.node_id,
            "url": api,
            "avatar_url": f"{self.url}/avatars/{account.id}",
            "description": None,
            **{f"{name}_url": f"{api}/{name}" for name in links},
        }

    def app(self) -> Json:
        app = self._app
        return {
            "id": app.id,
            "node_id": f"A_{app.id}",
            "slug": app.slug,
            "name": app.name,
            "owner": self.user(app.owner),
            "description": None,
            "external_url": self.url,
            "html_url": f"{self.url}/apps/{app.slug}",
            "created_at": LONG_AGO,
            "updated_at": LONG_AGO,
            "permissions": app.permissions,
            "events": app.events,
        }

    def via_app(self, author: Account) -> Json | None:
        return self.app() if author is self._app.bot else None

    def installation(self, installation: Installation) -> Json:
        account = installation.account
        return {
            "id": installation.id,
            "app_id": self._app.id,
            "app_slug": self._app.slug,
            "account": self.user(account),
            "target_id": account.id,
            "target_type": account.type,
            "single_file_name": None,
            "repository_selection": "selected",
            "access_tokens_url": f"{self.url}/app/installations/{installation.id}/access_tokens",
            "repositories_url": f"{self.url}/installation/repositories",
            "html_url": f"{self.url}/settings/installations/{installation.id}",
            "events": self._app.events,
            "permissions": installation.permissions,
            "created_at": timestamp(installation.created_at),
            "updated_at": timestamp(installation.created_at),
            "suspended_at": timestamp(installation.suspended_at),
            "suspended_by": self.user(account) if installation.suspended_at else None,
        }

    def short_repository(self, repository: Repository) -> Json:
        return {
            "id": repository.id,
            "node_id": repository.node_id,
            "name": repository.name,
            "full_name": repository.full_name,
            "private": repository.private,
        }

    def repository(self, repository: Repository) -> Json:
        created = timestamp(repository.created_at)
        return {
            **_repository_constants(self.url, repository.full_name),
            **self.short_repository(repository),
            "owner": self.user(repository.owner),
            "visibility": "private" if repository.private else "public",
            "default_branch": repository.default_branch,
            "archived": repository.archived,
            "has_issues": repository.has_issues,
            "size": repository.git.size // 1024,
            "created_at": created,
            "updated_at": created,
            "pushed_at": created,
        }

    def label(self, repository: Repository, label: Label) -> Json:
        return {
            "id": label.id,
            "node_id": f"LA_{label.id}",
            "url": f"{self.api_url(repository)}/labels/{quote(label.name)}",
            "name": label.name,
            "color": label.color,
            "description": label.description,
            "default": False,
        }

    def issue_type(self, repository: Repository, name: str) -> Json:
        id = repository.issue_types.index(name) + 1
        return {"id": id, "node_id": f"IT_{id}", "name": name, "description": None}

    def reaction(self, reaction: Reaction) -> Json:
        return {
            "id": reaction.id,
            "node_id": f"REA_{reaction.id}",
            "user": self.user(reaction.user),
            "content": reaction.content,
            "created_at": timestamp(reaction.created_at),
        }

    def _post(self, post: Issue | Comment, repository: Repository, url: str) -> Json:
        counts = Counter(reaction.content for reaction in post.reactions) if post.reactions else {}
        return {
            "id": post.id,
            "node_id": post.node_id,
            "url": url,
            "html_url": self.html_url(post),
            "user": self.user(post.author),
            "author_association": association(repository, post.author),
            "performed_via_github_app": self.via_app(post.author),
            "body": post.body,
            "created_at": timestamp(post.created_at),
            "updated_at": timestamp(post.updated_at),
            "reactions": {
                "url": f"{url}/reactions",
                "total_count": len(post.reactions),
                **dict.fromkeys(REACTIONS, 0),
                **counts,
            },
        }

    def comment(self, comment: Comment) -> Json:
        repository = comment.issue.repository
        url = f"{self.api_url(repository)}/issues/comments/{comment.id}"
        return {**self._post(comment, repository, url), "issue_url": self.issue_url(comment.issue)}

    def issue(self, issue: Issue) -> Json:
        parent = {"parent_issue_url": self.issue_url(issue.parent)} if issue.parent else {}
        return self.announced_issue(issue) | parent

    def announced_issue(self, issue: Issue) -> Json:
        repository, url = issue.repository, self.issue_url(issue)
        payload = {
            **self._post(issue, repository, url),
            "repository_url": self.api_url(repository),
            "labels_url": f"{url}/labels{{/name}}",
            "comments_url": f"{url}/comments",
            "events_url": f"{url}/events",
            "number": issue.number,
            "title": issue.title,
            "state": issue.state,
            "state_reason": issue.state_reason,
            "closed_at": timestamp(issue.closed_at),
            "locked": issue.locked,
            "active_lock_reason": None,
            "labels": [self.label(repository, label) for label in issue.labels],
            "type": self.issue_type(repository, issue.type) if issue.type else None,
            "assignee": None,
            "assignees": [],
            "milestone": None,
            "comments": len(issue.comments),
        }
        if isinstance(issue, PullRequest):
            html = self.html_url(issue)
            payload["pull_request"] = {
                "url": f"{self.api_url(repository)}/pulls/{issue.number}",
                "html_url": html,
                "diff_url": f"{html}.diff",
                "patch_url": f"{html}.patch",
                "merged_at": timestamp(issue.closed_at) if issue.merged else None,
            }
        return payload

    def event(self, issue: Issue, event: Event) -> Json:
        return {
            "id": event.id,
            "node_id": f"E_{event.id}",
            "url": f"{self.api_url(issue.repository)}/issues/events/{event.id}",
            "actor": self.user(event.actor),
            "event": event.event,
            "commit_id": None,
            "commit_url": None,
            "created_at": timestamp(event.created_at),
            "performed_via_github_app": self.via_app(event.actor),
            **event.details,
        }
