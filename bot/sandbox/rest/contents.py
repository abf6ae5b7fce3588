import io
import secrets
import tarfile
from base64 import b64decode

from bot.sandbox.actions import refs
from bot.sandbox.git import Commit
from bot.sandbox.refusal import Refusal, not_found
from bot.sandbox.request import REPO, Answer, Request, endpoint

CONTENTS = REPO + "/contents/{path:path}"
MAX_ENTRIES = 1000
DOWNLOAD_SECONDS = 300
SYMLINK = "120000"


def wants_raw(request: Request) -> bool:
    return ".raw" in request.headers.get("accept", "")


def raw(data: bytes) -> Answer:
    return Answer(data, 200, {"content-type": "application/vnd.github.raw; charset=utf-8"})


def decode(content: str) -> bytes:
    try:
        return b64decode(content.replace("\n", ""), validate=True)
    except ValueError as error:
        raise Refusal(422, "content is not valid Base64") from error


def _commit(request: Request, ref: str | None) -> Commit:
    if commit := request.repository.resolve(ref):
        return commit
    raise Refusal(404, f"No commit found for the ref {ref}" if request.repository.refs else "This repository is empty.")


@endpoint("GET", REPO + "/contents", "contents:read")
@endpoint("GET", CONTENTS, "contents:read")
def get_content(request: Request) -> Answer:
    git, show = request.repository.git, request.git_payloads.content
    commit, path = _commit(request, request.query.get("ref")), request.params.get("path", "").strip("/")
    entry = git.find(commit.tree, path)
    if entry is None:
        raise not_found()
    if entry.type == "tree":
        children = list(git.trees[entry.sha].items())[:MAX_ENTRIES]
        return Answer([show(f"{path}/{name}".lstrip("/"), child, commit) for name, child in children])
    return raw(git.blobs[entry.sha]) if wants_raw(request) else Answer(show(path, entry, commit, inline=True))


@endpoint("PUT", CONTENTS, "contents:write", "write")
@endpoint("DELETE", CONTENTS, "contents:write", "write")
def write_content(request: Request) -> Answer:
    """The only way to give an empty repository its first commit."""
    world, repository, path = request.world, request.repository, request.params["path"]
    data = decode(request.required("content", str)) if request.call.method == "PUT" else None
    branch = request.optional("branch", str) or repository.default_branch
    parent = repository.resolve(f"refs/heads/{branch}")
    if parent is None and repository.refs:
        raise Refusal(404, f"Branch {branch} not found")
    old = repository.git.find(parent.tree, path) if parent else None
    if old is None and data is None:
        raise not_found()
    if old and (sha := request.required("sha", str)) != old.sha:
        raise Refusal(409, f"{path} does not match {sha}")
    commit = refs.commit_files(world, repository, request.actor, parent, {path: data}, request.required("message", str))
    refs.check_move(repository, f"refs/heads/{branch}", commit.sha)
    if parent is None:
        repository.default_branch = branch
    refs.move(world, repository, request.actor, f"refs/heads/{branch}", commit.sha)
    new, show = repository.git.find(commit.tree, path), request.git_payloads
    content = show.content(path, new, commit) if new else None
    return Answer({"content": content, "commit": show.git_commit(commit)}, 200 if old else 201)


@endpoint("GET", REPO + "/tarball", "contents:read")
@endpoint("GET", REPO + "/tarball/{ref:path}", "contents:read")
def link_tarball(request: Request) -> Answer:
    world, token = request.world, secrets.token_hex(16)
    commit = _commit(request, request.params.get("ref"))
    world.downloads[token] = (request.repository, commit.sha, world.now() + DOWNLOAD_SECONDS)
    return Answer(None, 302, {"location": f"{world.url}/_codeload/{request.repository.full_name}?token={token}"})


@endpoint("GET", "/_codeload/{owner}/{repo}", "unmetered")
def download_tarball(request: Request) -> Answer:
    download = request.world.downloads.get(request.query.get("token", ""))
    if download is None or download[2] <= request.world.now():
        raise not_found()
    repository, sha, _ = download
    git, root = repository.git, f"{repository.owner.login}-{repository.name}-{sha[:7]}"
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1, pax_headers={"comment": sha}) as archive:
        folder = tarfile.TarInfo(root)
        folder.type = tarfile.DIRTYPE
        archive.addfile(folder)
        for path, entry in git.walk(git.commits[sha].tree):
            member, data = tarfile.TarInfo(f"{root}/{path}"), git.blobs.get(entry.sha, b"")
            if entry.type != "blob":
                member.type = tarfile.DIRTYPE
            elif entry.mode == SYMLINK:
                member.type, member.linkname = tarfile.SYMTYPE, data.decode()
            else:
                member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return Answer(buffer.getvalue(), 200, {"content-type": "application/x-gzip"})
