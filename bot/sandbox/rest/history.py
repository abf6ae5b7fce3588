from datetime import datetime

from bot.sandbox.git import Commit
from bot.sandbox.refusal import Refusal, not_found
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
