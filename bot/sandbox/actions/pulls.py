import re

from bot.sandbox.actions import issues, refs
from bot.sandbox.merging import merge_commits, merge_trees
from bot.sandbox.model import Account, PullRequest, Repository
from bot.sandbox.refusal import Refusal, invalid
from bot.sandbox.world import World

_CLOSES = re.compile(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+#(\d+)\b", re.IGNORECASE)
_CODE = re.compile(r"(`+).*?\1", re.DOTALL)


def create(
    world: World, repository: Repository, actor: Account, head: str, base: str, title: str, body: str | None
) -> PullRequest:
    branches = repository.branches
    for field, name in (("head", head), ("base", base)):
        if name not in branches:
            raise invalid("PullRequest", field)
    if any(pull.state == "open" and (pull.head, pull.base) == (head, base) for pull in repository.pulls):
        message = f"A pull request already exists for {repository.owner.login}:{head}."
        raise invalid("PullRequest", "head", "custom", message)
    if branches[head] in repository.git.ancestors(branches[base]):
        raise invalid("PullRequest", "head", "custom", f"No commits between {base} and {head}")
    basics = issues.basics(world, repository, actor, title, body)
    pull = PullRequest(**basics, head=head, base=base, head_sha=branches[head], base_sha=branches[base])
    repository.refs[f"refs/pull/{pull.number}/head"] = pull.head_sha
    issues.register(world, pull)
    repository.pulls.append(pull)
    issues.announce(world, "opened", pull, actor)
    return pull


def merge(world: World, pull: PullRequest, actor: Account, method: str) -> str:
    repository = pull.repository
    sha = _merged_commit(world, pull, actor, method) if pull.state == "open" else None
    if sha is None:
        raise Refusal(405, "Pull Request is not mergeable")
    landed = repository.git.log(sha, without=pull.base_sha)
    pull.merged_by, pull.merge_commit_sha = actor, sha
    issues.close(world, pull, actor)
    refs.move(world, repository, actor, f"refs/heads/{pull.base}", sha)
    if pull.base == repository.default_branch:
        # A body is Markdown, where code is inert. A commit message is plain text, where it is not.
        for text in (_CODE.sub("", pull.body or ""), *(commit.message for commit in landed)):
            for number in map(int, _CLOSES.findall(text)):
                if 0 < number <= len(repository.numbered) and not repository.issue(number).gone:
                    issues.close(world, repository.issue(number), actor)
    return sha


def _merged_commit(world: World, pull: PullRequest, actor: Account, method: str) -> str | None:
    git, author = pull.repository.git, actor.signature(world.now())
    own = [commit for commit in reversed(git.log(pull.head_sha, without=pull.base_sha)) if len(commit.parents) == 1]
    if method == "rebase":
        tip = git.commits[pull.base_sha]
        for commit in own:
            tree = merge_trees(git, git.commits[commit.parents[0]].tree, tip.tree, commit.tree)
            if tree is None:
                return None
            # GitHub's rebase always makes new commits, even where it could fast-forward.
            when = max(world.now(), commit.author.time + 1)
            tip = git.add_commit(tree, [tip.sha], commit.message, commit.author._replace(time=when), signed=False)
        return tip.sha
    tree = merge_commits(git, pull.base_sha, pull.head_sha)
    if tree is None:
        return None
    if method == "squash":
        message = "\n\n".join([f"{pull.title} (#{pull.number})", *(f"* {commit.message}" for commit in own)])
        return git.add_commit(tree, [pull.base_sha], message, pull.author.signature(world.now())).sha
    message = f"Merge pull request #{pull.number} from {pull.repository.owner.login}/{pull.head}\n\n{pull.title}"
    return git.add_commit(tree, [pull.base_sha, pull.head_sha], message, author).sha
