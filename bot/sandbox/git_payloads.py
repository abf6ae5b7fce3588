"""GitHub's JSON for git objects, pushes and pull requests."""

from base64 import encodebytes
from urllib.parse import quote

from bot.sandbox.git import NO_COMMIT, Change, Commit, Entry
from bot.sandbox.merging import merge_commits
from bot.sandbox.model import Account, PullRequest, Repository
from bot.sandbox.payloads import timestamp
from bot.sandbox.refusal import Json
from bot.sandbox.world import World

MAX_INLINE_BYTES = 1024 * 1024
MAX_PUSHED_COMMITS = 2048
_SHARED_WITH_ISSUE = (
    "id", "node_id", "html_url", "comments_url", "number", "title", "body", "user", "author_association", "state",
    "locked", "labels", "assignee", "assignees", "milestone", "created_at", "updated_at", "closed_at",
)  # fmt: skip


class GitPayloads:
    def __init__(self, world: World, repository: Repository) -> None:
        self._world, self._repository, self._git = world, repository, repository.git
        self.api = world.payloads.api_url(repository)
        self.html = world.payloads.html_url(repository)

    def ref(self, name: str) -> Json:
        sha = self._repository.refs[name]
        return {
            "ref": name,
            "node_id": f"REF_{self._repository.id}_{name}",
            "url": f"{self.api}/git/{quote(name)}",
            "object": {"type": "commit", "sha": sha, "url": f"{self.api}/git/commits/{sha}"},
        }

    def tree_entry(self, path: str, entry: Entry) -> Json:
        payload = {"path": path, "mode": entry.mode, "type": entry.type, "sha": entry.sha}
        size = {"size": len(self._git.blobs[entry.sha])} if entry.type == "blob" else {}
        return {**payload, **size, "url": f"{self.api}/git/{entry.type}s/{entry.sha}"}

    def content(self, path: str, entry: Entry, commit: Commit, *, inline: bool = False) -> Json:
        data = self._git.blobs.get(entry.sha, b"")
        links = {
            "self": f"{self.api}/contents/{quote(path)}?ref={commit.sha}",
            "git": f"{self.api}/git/{entry.type}s/{entry.sha}",
            "html": f"{self.html}/{entry.type}/{commit.sha}/{quote(path)}",
        }
        payload = {
            "type": "dir" if entry.type == "tree" else "file",
            "name": path.rpartition("/")[2],
            "path": path,
            "sha": entry.sha,
            "size": len(data),
            "url": links["self"],
            "git_url": links["git"],
            "html_url": links["html"],
            "download_url": f"{self.html}/raw/{commit.sha}/{quote(path)}" if entry.type == "blob" else None,
            "_links": links,
        }
        if not inline:
            return payload
        if len(data) > MAX_INLINE_BYTES:
            return {**payload, "encoding": "none", "content": ""}
        return {**payload, "encoding": "base64", "content": encodebytes(data).decode()}

    def git_commit(self, commit: Commit) -> Json:
        author = {"name": commit.author.name, "email": commit.author.email, "date": timestamp(commit.author.time)}
        return {
            "sha": commit.sha,
            "node_id": f"C_{commit.sha}",
            "url": f"{self.api}/git/commits/{commit.sha}",
            "html_url": f"{self.html}/commit/{commit.sha}",
            "author": author,
            "committer": author,
            "message": commit.message,
            "tree": {"sha": commit.tree, "url": f"{self.api}/git/trees/{commit.tree}"},
            "parents": [
                {"sha": sha, "url": f"{self.api}/git/commits/{sha}", "html_url": f"{self.html}/commit/{sha}"}
                for sha in commit.parents
            ],
            "verification": {
                "verified": commit.signed,
                "reason": "valid" if commit.signed else "unsigned",
                **dict.fromkeys(("signature", "payload", "verified_at")),
            },
        }

    def commit(self, commit: Commit) -> Json:
        data = self.git_commit(commit)
        account = self._world.accounts.get(commit.author.name.lower())
        user = self._world.payloads.user(account) if account else None
        inner = {key: data[key] for key in ("url", "author", "committer", "message", "tree", "verification")}
        return {
            **{key: data[key] for key in ("sha", "node_id", "html_url", "parents")},
            "url": f"{self.api}/commits/{commit.sha}",
            "comments_url": f"{self.api}/commits/{commit.sha}/comments",
            "commit": {**inner, "comment_count": 0},
            "author": user,
            "committer": user,
        }

    def changed_file(self, change: Change, sha: str) -> Json:
        old, new = (set(self._git.blobs.get(entry.sha, b"").splitlines()) if entry else set() for entry in change[1:])
        path = quote(change.path)
        return {
            "filename": change.path,
            "status": change.status,
            "sha": next(entry.sha for entry in (change.after, change.before) if entry),
            "additions": len(new - old),
            "deletions": len(old - new),
            "changes": len(old ^ new),
            "blob_url": f"{self.html}/blob/{sha}/{path}",
            "raw_url": f"{self.html}/raw/{sha}/{path}",
            "contents_url": f"{self.api}/contents/{path}?ref={sha}",
        }

    def changed_files(self, base: str, head: str) -> list[Json]:
        """What `head` changed since it left `base`."""
        fork = self._git.merge_base(base, head)
        changes = self._git.diff(fork.tree if fork else None, self._git.commits[head].tree)
        return [self.changed_file(change, head) for change in changes]

    def _pushed_commit(self, commit: Commit) -> Json:
        changes = self._git.changes(commit)
        author = {"name": commit.author.name, "email": commit.author.email, "username": commit.author.name}
        return {
            "id": commit.sha,
            "tree_id": commit.tree,
            "distinct": True,
            "message": commit.message,
            "timestamp": timestamp(commit.author.time),
            "url": f"{self.html}/commit/{commit.sha}",
            "author": author,
            "committer": author,
            **{
                kind: [each.path for each in changes if each.status == kind]
                for kind in ("added", "removed", "modified")
            },
        }

    def push(self, ref: str, before: str | None, after: str | None, pusher: Account) -> Json:
        default = self._repository.resolve()
        known = before or (default.sha if default and ref != f"refs/heads/{self._repository.default_branch}" else None)
        commits = self._git.log(after, without=known)[:MAX_PUSHED_COMMITS] if after else []
        return {
            "ref": ref,
            "before": before or NO_COMMIT,
            "after": after or NO_COMMIT,
            "created": before is None,
            "deleted": after is None,
            "forced": bool(before and after and before not in self._git.ancestors(after)),
            "base_ref": None,
            "compare": f"{self.html}/compare/{before or NO_COMMIT}...{after or NO_COMMIT}",
            "commits": [self._pushed_commit(commit) for commit in reversed(commits)],
            "head_commit": self._pushed_commit(self._git.commits[after]) if after else None,
            "pusher": {"name": pusher.login, "email": None},
            # Only in this event are these two times numbers.
            "repository": {
                **self._world.payloads.repository(self._repository),
                "created_at": self._repository.created_at,
                "pushed_at": self._world.now(),
            },
        }

    def _branch(self, name: str, sha: str) -> Json:
        payloads, owner = self._world.payloads, self._repository.owner
        repository = payloads.repository(self._repository)
        return {
            "label": f"{owner.login}:{name}",
            "ref": name,
            "sha": sha,
            "user": payloads.user(owner),
            "repo": repository,
        }

    def short_pull(self, pull: PullRequest) -> Json:
        issue = self._world.payloads.issue(pull)
        url = issue["pull_request"]["url"]
        links = {
            "issue": issue["url"],
            "commits": f"{url}/commits",
            "review_comments": f"{url}/comments",
            "review_comment": f"{self.api}/pulls/comments{{/number}}",
            "statuses": f"{self.api}/statuses/{pull.head_sha}",
            "comments": issue["comments_url"],
            "html": issue["html_url"],
        }
        return {
            **{key: issue[key] for key in _SHARED_WITH_ISSUE},
            **issue["pull_request"],
            **{f"{name}_url": href for name, href in links.items()},
            "_links": {name: {"href": href} for name, href in {**links, "self": url}.items()},
            "head": self._branch(pull.head, pull.head_sha),
            "base": self._branch(pull.base, pull.base_sha),
            "draft": False,
            "merge_commit_sha": pull.merge_commit_sha,
            "auto_merge": None,
            "active_lock_reason": None,
            "requested_reviewers": [],
            "requested_teams": [],
        }

    def pull(self, pull: PullRequest) -> Json:
        files = self.changed_files(pull.base_sha, pull.head_sha)
        mergeable = merge_commits(self._git, pull.base_sha, pull.head_sha) is not None if pull.state == "open" else None
        return {
            **self.short_pull(pull),
            "merged": pull.merged,
            "merged_by": self._world.payloads.user(pull.merged_by) if pull.merged_by else None,
            "mergeable": mergeable,
            "mergeable_state": {True: "clean", False: "dirty", None: "unknown"}[mergeable],
            "maintainer_can_modify": False,
            "comments": len(pull.comments),
            "review_comments": 0,
            "commits": len(self._git.log(pull.head_sha, without=pull.base_sha)),
            "changed_files": len(files),
            "additions": sum(file["additions"] for file in files),
            "deletions": sum(file["deletions"] for file in files),
        }
