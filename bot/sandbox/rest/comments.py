from bot.sandbox.actions import comments
from bot.sandbox.model import Comment, Issue
from bot.sandbox.refusal import Refusal, not_found
from bot.sandbox.request import ISSUE, REPO, Answer, Request, endpoint
from bot.sandbox.rest.issues import in_order, updated_since

COMMENT = REPO + "/issues/comments/{comment_id:int}"


def _editable(request: Request) -> Comment:
    if request.comment.author is not request.actor and not request.repository.allows(request.actor, "write"):
        raise Refusal(403, "Must have write access to this repository.")
    return request.comment


def _post(request: Request) -> Issue | Comment:
    return request.comment if "comment_id" in request.params else request.issue


@endpoint("POST", ISSUE + "/comments", "issues:write")
def create_comment(request: Request) -> Answer:
    comment = comments.create(request.world, request.issue, request.actor, request.required("body", str))
    return Answer(request.world.payloads.comment(comment), 201)


@endpoint("GET", ISSUE + "/comments", "issues:read")
def list_comments(request: Request) -> Answer:
    return request.page(updated_since(request, request.issue.comments), request.world.payloads.comment)


@endpoint("GET", REPO + "/issues/comments", "issues:read")
def list_repository_comments(request: Request) -> Answer:
    found = [comment for issue in request.repository.numbered if not issue.gone for comment in issue.comments]
    return request.page(in_order(request, updated_since(request, found), "asc"), request.world.payloads.comment)


@endpoint("GET", COMMENT, "issues:read")
def get_comment(request: Request) -> Answer:
    return Answer(request.world.payloads.comment(request.comment))


@endpoint("PATCH", COMMENT, "issues:write")
def update_comment(request: Request) -> Answer:
    comments.edit(request.world, _editable(request), request.actor, request.required("body", str))
    return get_comment(request)


@endpoint("DELETE", COMMENT, "issues:write")
def delete_comment(request: Request) -> Answer:
    comments.delete(request.world, _editable(request), request.actor)
    return Answer(status=204)


@endpoint("GET", ISSUE + "/reactions", "issues:read")
@endpoint("GET", COMMENT + "/reactions", "issues:read")
def list_reactions(request: Request) -> Answer:
    found = [each for each in _post(request).reactions if request.query.get("content") in (None, each.content)]
    return request.page(found, request.world.payloads.reaction)


@endpoint("POST", ISSUE + "/reactions", "issues:write")
@endpoint("POST", COMMENT + "/reactions", "issues:write")
def create_reaction(request: Request) -> Answer:
    post, content = _post(request), request.required("content", str)
    status = 200 if comments.find_reaction(post, request.actor, content) else 201
    return Answer(request.world.payloads.reaction(comments.react(request.world, post, request.actor, content)), status)


@endpoint("DELETE", ISSUE + "/reactions/{reaction_id:int}", "issues:write")
@endpoint("DELETE", COMMENT + "/reactions/{reaction_id:int}", "issues:write")
def delete_reaction(request: Request) -> Answer:
    reactions = _post(request).reactions
    reaction = next((each for each in reactions if each.id == request.params["reaction_id"]), None)
    if reaction is None:
        raise not_found()
    if reaction.user is not request.actor:
        raise Refusal(403, "Must have admin rights to Repository.")
    reactions.remove(reaction)
    return Answer(status=204)
