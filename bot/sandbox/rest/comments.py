from bot.sandbox.actions import comments
from bot.sandbox.model import Comment
from bot.sandbox.refusal import Refusal
from bot.sandbox.request import ISSUE, REPO, Answer, Request, endpoint
from bot.sandbox.rest.issues import updated_since

COMMENT = REPO + "/issues/comments/{comment_id:int}"


def _editable(request: Request) -> Comment:
    if request.comment.author is not request.actor and not request.repository.allows(request.actor, "write"):
        raise Refusal(403, "Must have write access to this repository.")
    return request.comment


@endpoint("POST", ISSUE + "/comments", "issues:write")
def create_comment(request: Request) -> Answer:
    comment = comments.create(request.world, request.issue, request.actor, request.required("body", str))
    return Answer(request.world.payloads.comment(comment), 201)


@endpoint("GET", ISSUE + "/comments", "issues:read")
def list_comments(request: Request) -> Answer:
    return request.page(updated_since(request, request.issue.comments), request.world.payloads.comment)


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


@endpoint("GET", COMMENT + "/reactions", "issues:read")
def list_reactions(request: Request) -> Answer:
    return request.page(request.comment.reactions, request.world.payloads.reaction)


@endpoint("POST", COMMENT + "/reactions", "issues:write")
def create_reaction(request: Request) -> Answer:
    post, content = request.comment, request.required("content", str)
    status = 200 if comments.find_reaction(post, request.actor, content) else 201
    return Answer(request.world.payloads.reaction(comments.react(request.world, post, request.actor, content)), status)
