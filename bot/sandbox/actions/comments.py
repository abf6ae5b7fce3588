from bot.sandbox.actions.issues import MAX_BODY
from bot.sandbox.model import Account, Comment, Issue, Reaction
from bot.sandbox.payloads import REACTIONS
from bot.sandbox.refusal import Refusal, check_length, invalid
from bot.sandbox.world import World


def _announce(world: World, action: str, comment: Comment, actor: Account, **fields: object) -> None:
    issue, posted = world.payloads.announced_issue(comment.issue), world.payloads.comment(comment)
    world.announce("issue_comment", action, comment.issue.repository, actor, issue=issue, comment=posted, **fields)


def _check(issue: Issue, actor: Account, body: str) -> None:
    if issue.locked and (actor.type == "Bot" or not issue.repository.allows(actor, "write")):
        raise Refusal(403, "Unable to create comment because issue is locked.")
    if not body.strip():
        raise invalid("IssueComment", "body", "custom", "Body cannot be blank")
    check_length("IssueComment", "body", body, MAX_BODY)


def create(world: World, issue: Issue, actor: Account, body: str) -> Comment:
    _check(issue, actor, body)
    issue.updated_at = now = world.now()
    comment = Comment(world.new_id(), issue, actor, body, now, now)
    world.nodes[comment.node_id] = comment
    issue.comments.append(comment)
    _announce(world, "created", comment, actor)
    return comment


def edit(world: World, comment: Comment, actor: Account, body: str) -> None:
    _check(comment.issue, actor, body)
    if body != comment.body:
        comment.edits.append(comment.body)
        comment.body, comment.updated_at = body, world.now()
        _announce(world, "edited", comment, actor, changes={"body": {"from": comment.edits[-1]}})


def delete(world: World, comment: Comment, actor: Account) -> None:
    del world.nodes[comment.node_id]
    comment.issue.comments.remove(comment)
    _announce(world, "deleted", comment, actor)


def find_reaction(post: Issue | Comment, actor: Account, content: str) -> Reaction | None:
    return next((each for each in post.reactions if each.user is actor and each.content == content), None)


def react(world: World, post: Issue | Comment, actor: Account, content: str) -> Reaction:
    """No webhook tells of a reaction, and `updated_at` stays as it is."""
    if (post.issue if isinstance(post, Comment) else post).locked:
        raise Refusal(403, "Issue is locked")
    if content not in REACTIONS:
        raise invalid("Reaction", "content")
    reaction = find_reaction(post, actor, content)
    if reaction is None:
        reaction = Reaction(world.new_id(), content, actor, world.now())
        post.reactions.append(reaction)
    return reaction
