import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from bot.sandbox.actions import issues
from bot.sandbox.git import FILE, Commit, Entry
from bot.sandbox.git_payloads import GitPayloads
from bot.sandbox.model import Account, Repository, Rule
from bot.sandbox.refusal import Refusal
from bot.sandbox.world import World

_WELL_FORMED = re.compile(r"refs(/[^/.][^/]*){2,}")
_ILL_FORMED = re.compile(r"[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|\.lock(/|$)|\.$")
_VIOLATIONS = {
    "creation": "Cannot create ref due to creations being restricted.",
    "update": "Cannot update this protected ref.",
    "deletion": "Cannot delete this branch",
    "non_fast_forward": "Cannot force-push to this branch",
    "pull_request": "Changes must be made through a pull request.",
}


def rules_for(repository: Repository, branch: str) -> list[Rule]:
    return [rule for rule in repository.rules if fnmatchcase(branch, rule.branches)]


def check_move(repository: Repository, ref: str, after: str | None, *, force: bool = False) -> None:
    """Refuse what git or a ruleset would. `after` is None for a deletion."""
    before = repository.refs.get(ref)
    if after and after not in repository.git.commits:
        raise Refusal(422, "Object does not exist")
    if after is None:
        if before is None:
            raise Refusal(422, "Reference does not exist")
        if ref == f"refs/heads/{repository.default_branch}":
            raise Refusal(422, "Cannot delete the default branch")
        needs = {"deletion"}
    elif before is None:
        if not _WELL_FORMED.fullmatch(ref) or _ILL_FORMED.search(ref):
            raise Refusal(422, f"{ref} is not a valid ref name.")
        # A ref is a file, so `a` and `a/b` cannot both exist.
        if any(other.startswith(f"{ref}/") or ref.startswith(f"{other}/") for other in repository.refs):
            raise Refusal(422, "Reference update failed")
        needs = {"creation"}
    elif before in repository.git.ancestors(after):
        needs = {"update", "pull_request"}
    elif force:
        needs = {"update", "pull_request", "non_fast_forward"}
    else:
        raise Refusal(422, "Update is not a fast forward")
    rules = rules_for(repository, ref.removeprefix("refs/heads/")) if ref.startswith("refs/heads/") else []
    if broken := [_VIOLATIONS[rule.type] for rule in rules if rule.type in needs]:
        raise Refusal(422, "Repository rule violations found\n\n" + "\n\n".join(broken) + "\n\n")


def move(world: World, repository: Repository, actor: Account, ref: str, after: str | None) -> None:
    before = repository.refs.get(ref)
    if before == after:
        return
    if after:
        repository.refs[ref] = after
    else:
        del repository.refs[ref]
    if not ref.startswith(("refs/heads/", "refs/tags/")):
        return
    push = GitPayloads(world, repository).push(ref, before, after, actor)
    world.announce("push", None, repository, actor, **push)
    for pull in repository.pulls:
        if pull.state != "open" or ref not in (f"refs/heads/{pull.head}", f"refs/heads/{pull.base}"):
            continue
        if after is None:
            issues.close(world, pull, actor)
        elif ref == f"refs/heads/{pull.base}":
            pull.base_sha = after
        else:
            pull.head_sha = repository.refs[f"refs/pull/{pull.number}/head"] = after
            pull.updated_at = world.now()
            issues.announce(world, "synchronize", pull, actor, before=before, after=after)
            # GitHub closes a pull request whose branch is reset to its base.
            if after in repository.git.ancestors(pull.base_sha):
                issues.close(world, pull, actor)


def commit_files(
    world: World,
    repository: Repository,
    actor: Account,
    parent: Commit | None,
    files: Mapping[str, str | bytes | None],
    message: str,
) -> Commit:
    git = repository.git
    changes = {path: None if data is None else Entry(FILE, git.add_blob(data)) for path, data in files.items()}
    tree = git.edit(parent.tree if parent else None, changes)
    return git.add_commit(tree, [parent.sha] if parent else [], message, actor.signature(world.now()))
