from datetime import datetime
from urllib.parse import quote

from bot.sandbox.git import Commit
from bot.sandbox.refusal import Json, Refusal, not_found
from bot.sandbox.request import REPO, Answer, Request, endpoint
from bot.sandbox.rest.git_data import filled_git

MAX_FILES = 300
MAX_COMMITS = 250


def _commit(request: Request, ref: str | None) -> Commit:
    if commit := request.repository.resolve(ref):
        return commit
    raise not_found()


@endpoint("GET", REPO + "/commits", "contents:read")
def list_commits(request: Request) -> Answer:
    commits = filled_git(request).log(_commit(request, request.query.get("sha")).sha, path=request.query.get("path"))
    since = datetime.fromisoformat(request.query["since"]).timestamp() if "since" in request.query else 0
    return request.page([commit for commit in commits if commit.author.time >= since], request.git_payloads.commit)


@endpoint("GET", REPO + "/commits/{ref:path}", "contents:read")
def get_commit(request: Request) -> Answer:
    git, show, ref = filled_git(request), request.git_payloads, request.params["ref"]
    commit = request.repository.resolve(ref)
    if commit is None:
        raise Refusal(422, f"No commit found for SHA: {ref}")
    if ".sha" in request.headers.get("accept", ""):
        return Answer(commit.sha.encode(), 200, {"content-type": "application/vnd.github.sha"})
    files = [show.changed_file(change, commit.sha) for change in git.changes(commit)[:MAX_FILES]]
    return Answer({**show.commit(commit), "files": files})


@endpoint("GET", REPO + "/compare/{basehead:path}", "contents:read")
def compare(request: Request) -> Answer:
    git, show = request.repository.git, request.git_payloads
    names = request.params["basehead"].partition("...")
    base, head = _commit(request, names[0]), _commit(request, names[2])
    fork = git.merge_base(base.sha, head.sha)
    if fork is None:
        raise Refusal(404, f"No common ancestor between {names[0]} and {names[2]}.")
    ahead, behind = git.log(head.sha, without=base.sha), git.log(base.sha, without=head.sha)
    page = f"{show.html}/compare/{base.sha}...{head.sha}"
    return Answer(
        {
            "url": f"{show.api}/compare/{base.sha}...{head.sha}",
            "html_url": page,
            "permalink_url": page,
            "diff_url": f"{page}.diff",
            "patch_url": f"{page}.patch",
            "base_commit": show.commit(base),
            "merge_base_commit": show.commit(fork),
            "status": "diverged" if ahead and behind else "ahead" if ahead else "behind" if behind else "identical",
            "ahead_by": len(ahead),
            "behind_by": len(behind),
            "total_commits": len(ahead),
            "commits": [show.commit(commit) for commit in reversed(ahead[:MAX_COMMITS])],
            "files": show.changed_files(base.sha, head.sha)[:MAX_FILES],
        }
    )


@endpoint("GET", REPO + "/branches", "contents:read")
def list_branches(request: Request) -> Answer:
    def show(branch: tuple[str, str]) -> Json:
        commit = {"sha": branch[1], "url": f"{request.git_payloads.api}/commits/{branch[1]}"}
        return {"name": branch[0], "commit": commit, "protected": False}

    return request.page(sorted(request.repository.branches.items()), show)


@endpoint("GET", REPO + "/branches/{branch:path}", "contents:read")
def get_branch(request: Request) -> Answer:
    name, show = request.params["branch"], request.git_payloads
    url = f"{show.api}/branches/{quote(name)}"
    return Answer(
        {
            "name": name,
            "commit": show.commit(_commit(request, f"refs/heads/{name}")),
            "_links": {"self": url, "html": f"{show.html}/tree/{quote(name)}"},
            "protected": False,
            "protection": {},
            "protection_url": f"{url}/protection",
        }
    )
