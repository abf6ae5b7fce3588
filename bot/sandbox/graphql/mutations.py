from bot.sandbox.actions import refs
from bot.sandbox.git import NO_COMMIT
from bot.sandbox.graphql.git_nodes import GitNodes
from bot.sandbox.graphql.nodes import Nodes
from bot.sandbox.model import Repository
from bot.sandbox.refusal import Json, Refusal
from bot.sandbox.request import Request
from bot.sandbox.rest.contents import decode


def create_commit_on_branch(request: Request, given: Json) -> Json:
    repository = Nodes(request).find_repository(given["branch"].get("repositoryNameWithOwner", ""))
    request.caller.require(repository, "contents:write", "write")
    ref = "refs/heads/" + given["branch"].get("branchName", "").removeprefix("refs/heads/")
    head = repository.resolve(ref)
    if head is None:
        raise Refusal(404, f"No branch exists with the name {ref}")
    if head.sha != given["expectedHeadOid"]:
        raise Refusal(
            409, f'Expected branch to point to "{given["expectedHeadOid"]}" but it did not. Pull and try again.'
        )
    changes = given.get("fileChanges") or {}
    added = [(file["path"], decode(file["contents"])) for file in changes.get("additions") or []]
    deleted = [(file["path"], None) for file in changes.get("deletions") or []]
    files: dict[str, bytes | None] = dict([*added, *deleted])
    if len(files) < len(added) + len(deleted):
        raise Refusal(422, "All paths must be unique across all file changes")
    message = "\n\n".join(filter(None, (given["message"]["headline"], given["message"].get("body"))))
    commit = refs.commit_files(request.world, repository, request.actor, head, files, message)
    refs.check_move(repository, ref, commit.sha)
    refs.move(request.world, repository, request.actor, ref, commit.sha)
    git = GitNodes(request, repository)
    return {"commit": git.commit(commit), "ref": git.ref(ref)}


def update_refs(request: Request, given: Json) -> Json:
    """All of them or none."""
    repository = request.world.nodes.get(given["repositoryId"])
    if not isinstance(repository, Repository) or not request.caller.sees(request.world, repository):
        raise Refusal(404, f"Could not resolve to a node with the global id of '{given['repositoryId']}'.")
    request.caller.require(repository, "contents:write", "write")
    moves = {}
    for update in given["refUpdates"]:
        name = update["name"]
        if update.get("beforeOid") not in (None, repository.refs.get(name, NO_COMMIT)):
            raise Refusal(422, f"{name} does not point to {update['beforeOid']}")
        moves[name] = None if update["afterOid"] == NO_COMMIT else update["afterOid"]
        refs.check_move(repository, name, moves[name], force=bool(update["force"]))
    for name, sha in moves.items():
        refs.move(request.world, repository, request.actor, name, sha)
    return {}
