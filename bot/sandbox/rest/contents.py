import io
import secrets
import tarfile

from bot.sandbox.git import Commit
from bot.sandbox.refusal import Refusal, not_found
from bot.sandbox.request import REPO, Answer, Request, endpoint

CONTENTS = REPO + "/contents/{path:path}"
MAX_ENTRIES = 1000
DOWNLOAD_SECONDS = 300
SYMLINK = "120000"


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
    if ".raw" in request.headers.get("accept", ""):
        return Answer(git.blobs[entry.sha], 200, {"content-type": "application/vnd.github.raw; charset=utf-8"})
    return Answer(show(path, entry, commit, inline=True))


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
