from base64 import encodebytes
from datetime import datetime
from itertools import islice

from bot.sandbox.actions import refs
from bot.sandbox.git import Entry, Git, Signature
from bot.sandbox.refusal import Json, Refusal, not_found
from bot.sandbox.request import REPO, Answer, Request, endpoint

GIT = REPO + "/git"
MODES = ("100644", "100755", "040000", "160000", "120000")


def filled_git(request: Request) -> Git:
    if not request.repository.refs:
        raise Refusal(409, "Git Repository is empty.")
    return request.repository.git


@endpoint("GET", GIT + "/blobs/{file_sha}", "contents:read")
def get_blob(request: Request) -> Answer:
    sha = request.params["file_sha"]
    data = filled_git(request).blobs.get(sha)
    if data is None:
        raise not_found()
    about = {"sha": sha, "node_id": f"B_{sha}", "url": f"{request.git_payloads.api}/git/blobs/{sha}", "size": len(data)}
    return Answer({**about, "encoding": "base64", "content": encodebytes(data).decode()})


def _tree(request: Request, sha: str, recursive: bool = False) -> Json:
    git, show, limit = request.repository.git, request.git_payloads, request.repository.max_tree_entries
    entries = list(islice(git.walk(sha) if recursive else git.trees[sha].items(), limit + 1))
    tree = [show.tree_entry(path, entry) for path, entry in entries[:limit]]
    return {"sha": sha, "url": f"{show.api}/git/trees/{sha}", "tree": tree, "truncated": len(entries) > limit}


def _tree_sha(request: Request, name: str) -> str | None:
    """A tree's own sha, a commit or ref, or `ref:folder`."""
    git = filled_git(request)
    if name in git.trees:
        return name
    ref, _, path = name.partition(":")
    commit = request.repository.resolve(ref)
    entry = git.find(commit.tree, path) if commit else None
    return entry.sha if entry and entry.type == "tree" else None


@endpoint("GET", GIT + "/trees/{tree_sha:path}", "contents:read")
def get_tree(request: Request) -> Answer:
    if sha := _tree_sha(request, request.params["tree_sha"]):
        return Answer(_tree(request, sha, "recursive" in request.query))
    raise not_found()


def _entry(git: Git, item: Json) -> Entry | None:
    if item.get("mode") not in MODES:
        raise Refusal(422, "Must supply a valid tree.mode")
    if ("content" in item) == ("sha" in item):
        raise Refusal(422, "Must supply either tree.sha or tree.content. Request will be rejected if both are present.")
    if "content" in item:
        return Entry(item["mode"], git.add_blob(item["content"]))
    entry = Entry(item["mode"], item["sha"]) if item["sha"] else None
    if entry and entry.type != "commit" and entry.sha not in (git.trees if entry.type == "tree" else git.blobs):
        raise Refusal(422, f"tree.sha {entry.sha} is not a valid {entry.type}")
    return entry


@endpoint("POST", GIT + "/trees", "contents:write", "write")
def create_tree(request: Request) -> Answer:
    """Without `base_tree`, the new tree holds the given files alone."""
    git, items, base = filled_git(request), request.required("tree", list), request.optional("base_tree", str)
    if not items:
        raise Refusal(422, "Invalid tree info")
    if base and not (base := _tree_sha(request, base)):
        raise Refusal(422, "base_tree is not a valid tree oid")
    return Answer(_tree(request, git.edit(base, {item.get("path", ""): _entry(git, item) for item in items})), 201)


@endpoint("POST", GIT + "/commits", "contents:write", "write")
def create_commit(request: Request) -> Answer:
    git, tree, parents = filled_git(request), request.required("tree", str), request.optional("parents", list) or []
    if tree not in git.trees:
        raise Refusal(422, "Tree SHA does not exist")
    if not all(parent in git.commits for parent in parents):
        raise Refusal(422, "Parent SHA does not exist or is not a commit object")
    author = request.actor.signature(request.world.now())
    if given := request.optional("author", dict):
        when = int(datetime.fromisoformat(given["date"]).timestamp()) if "date" in given else author.time
        author = Signature(given["name"], given["email"], when)
    signed = request.actor.type == "Bot" and not request.json.keys() & {"author", "committer", "signature"}
    commit = git.add_commit(tree, parents, request.required("message", str), author, signed)
    return Answer(request.git_payloads.git_commit(commit), 201)


@endpoint("GET", GIT + "/ref/{ref:path}", "contents:read")
def get_ref(request: Request) -> Answer:
    filled_git(request)
    if (ref := f"refs/{request.params['ref']}") not in request.repository.refs:
        raise not_found()
    return Answer(request.git_payloads.ref(ref))


def _move(request: Request, ref: str, sha: str | None, force: bool = False) -> None:
    filled_git(request)
    refs.check_move(request.repository, ref, sha, force=force)
    refs.move(request.world, request.repository, request.actor, ref, sha)


@endpoint("POST", GIT + "/refs", "contents:write", "write")
def create_ref(request: Request) -> Answer:
    if (ref := request.required("ref", str)) in request.repository.refs:
        raise Refusal(422, "Reference already exists")
    _move(request, ref, request.required("sha", str))
    return Answer(request.git_payloads.ref(ref), 201)


@endpoint("PATCH", GIT + "/refs/{ref:path}", "contents:write", "write")
def update_ref(request: Request) -> Answer:
    if (ref := f"refs/{request.params['ref']}") not in request.repository.refs:
        raise Refusal(422, "Reference does not exist")
    _move(request, ref, request.required("sha", str), bool(request.optional("force", bool)))
    return Answer(request.git_payloads.ref(ref))


@endpoint("DELETE", GIT + "/refs/{ref:path}", "contents:write", "write")
def delete_ref(request: Request) -> Answer:
    _move(request, f"refs/{request.params['ref']}", None)
    return Answer(status=204)
