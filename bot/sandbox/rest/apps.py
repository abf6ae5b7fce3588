from bot.sandbox.actions import installations
from bot.sandbox.model import Installation
from bot.sandbox.payloads import timestamp
from bot.sandbox.refusal import Json, Refusal, not_found
from bot.sandbox.request import REPO, Answer, Request, endpoint
from bot.sandbox.webhooks import Delivery

RETENTION_SECONDS = 3 * 24 * 3600


def _installation(request: Request) -> Installation:
    if installation := request.world.installations.get(request.params["installation_id"]):
        return installation
    raise not_found()


@endpoint("GET", "/app", "jwt")
def get_app(request: Request) -> Answer:
    world = request.world
    return Answer(
        {**world.payloads.app(), "client_id": world.app.client_id, "installations_count": len(world.installations)}
    )


@endpoint("GET", "/app/installations", "jwt")
def list_installations(request: Request) -> Answer:
    return request.page(list(request.world.installations.values()), request.world.payloads.installation)


@endpoint("GET", REPO + "/installation", "jwt")
def get_repository_installation(request: Request) -> Answer:
    if request.repository.installation is None:
        raise not_found()
    return Answer(request.world.payloads.installation(request.repository.installation))


@endpoint("POST", "/app/installations/{installation_id:int}/access_tokens", "jwt")
def create_token(request: Request) -> Answer:
    installation = _installation(request)
    token = installations.mint_token(request.world, installation)
    expires_at = timestamp(int(request.world.tokens[token].expires_at))
    access = {"permissions": installation.permissions, "repository_selection": "selected"}
    return Answer({"token": token, "expires_at": expires_at, **access}, 201)


@endpoint("GET", "/installation/repositories")
def list_repositories(request: Request) -> Answer:
    if request.caller.installation is None:
        raise Refusal(403, "You must authenticate with an installation access token in order to list repositories.")
    repositories, show = request.caller.installation.repositories, request.world.payloads.repository
    return request.page(repositories, show, "repositories", repository_selection="selected")


@endpoint("GET", "/rate_limit", "unmetered")
def get_rate_limit(request: Request) -> Answer:
    now = request.world.now()
    windows = [request.limits.primary(request.caller.budget, name, now) for name in ("core", "search", "graphql")]
    resources = {
        window.resource: {
            "limit": window.limit,
            "remaining": window.remaining,
            "reset": window.reset,
            "used": window.used,
        }
        for window in windows
    }
    return Answer({"resources": resources, "rate": resources["core"]})


@endpoint("GET", "/app/hook/config", "jwt")
def get_hook_config(request: Request) -> Answer:
    webhooks = request.world.webhooks
    url = {"url": webhooks.url} if webhooks.url else {}
    return Answer({**url, "content_type": webhooks.content_type, "secret": "********", "insecure_ssl": "0"})


def _attempts(request: Request) -> list[Delivery]:
    """Newest first."""
    oldest = request.world.now() - RETENTION_SECONDS
    deliveries = reversed(request.world.webhooks.deliveries)
    return [each for each in deliveries if each.status_code is not None and each.delivered_at >= oldest]


def _attempt(request: Request) -> Delivery:
    if found := next((each for each in _attempts(request) if each.id == request.params["delivery_id"]), None):
        return found
    raise not_found()


def _summary(delivery: Delivery) -> Json:
    failure = f"Invalid HTTP Response: {delivery.status_code}" if delivery.status_code else "failed to connect to host"
    copied = ("id", "guid", "redelivery", "status_code", "event", "action", "installation_id", "repository_id")
    return {
        **{name: getattr(delivery, name) for name in copied},
        "delivered_at": timestamp(delivery.delivered_at),
        "duration": round(delivery.duration, 2),
        "status": "OK" if delivery.succeeded else failure,
    }


@endpoint("GET", "/app/hook/deliveries", "jwt")
def list_deliveries(request: Request) -> Answer:
    attempts = _attempts(request)
    if status := request.query.get("status"):
        attempts = [each for each in attempts if each.succeeded == (status == "success")]
    if cursor := request.query.get("cursor"):
        attempts = [each for each in attempts if each.id < int(cursor.removeprefix("v1_"))]
    shown = attempts[: request.per_page]
    headers = {"link": request.link("next", cursor=f"v1_{shown[-1].id}")} if len(attempts) > len(shown) else {}
    return Answer([_summary(delivery) for delivery in shown], 200, headers)


@endpoint("POST", "/app/hook/deliveries/{delivery_id:int}/attempts", "jwt")
def redeliver(request: Request) -> Answer:
    request.world.webhooks.redeliver(_attempt(request))
    return Answer({}, 202)
