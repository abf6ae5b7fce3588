from bot.sandbox.actions import pulls
from bot.sandbox.model import PullRequest
from bot.sandbox.refusal import not_found
from bot.sandbox.request import REPO, Answer, Request, endpoint
from bot.sandbox.rest.issues import edit_text_and_state, in_order

PULL = REPO + "/pulls/{pull_number:int}"


def _pull(request: Request) -> PullRequest:
    if not isinstance(request.issue, PullRequest):
        raise not_found()
    return request.issue


@endpoint("GET", REPO + "/pulls", "pull_requests:read")
def list_pulls(request: Request) -> Answer:
    query, owner = request.query, request.repository.owner.login
    head = query.get("head", "")
    found = [
        pull
        for pull in request.repository.pulls
        if query.get("state", "open") in ("all", pull.state)
        and query.get("base") in (None, pull.base)
        # GitHub ignores a head that does not name its owner.
        and (":" not in head or head == f"{owner}:{pull.head}")
    ]
    return request.page(in_order(request, found), request.git_payloads.short_pull)


@endpoint("POST", REPO + "/pulls", "pull_requests:write")
def create_pull(request: Request) -> Answer:
    repository = request.repository
    head = request.required("head", str).removeprefix(f"{repository.owner.login}:")
    base, title, body = request.required("base", str), request.required("title", str), request.optional("body", str)
    pull = pulls.create(request.world, repository, request.actor, head, base, title, body)
    return Answer(request.git_payloads.pull(pull), 201)


@endpoint("GET", PULL, "pull_requests:read")
def get_pull(request: Request) -> Answer:
    return Answer(request.git_payloads.pull(_pull(request)))


@endpoint("PATCH", PULL, "pull_requests:write")
def update_pull(request: Request) -> Answer:
    _pull(request)
    edit_text_and_state(request)
    return get_pull(request)
