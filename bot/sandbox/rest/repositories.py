import orjson

from bot.sandbox.model import ROLES, Dispatch
from bot.sandbox.refusal import Refusal, check_length
from bot.sandbox.request import REPO, Answer, Request, endpoint

MAX_EVENT_TYPE = 100
MAX_PAYLOAD_KEYS = 10
MAX_PAYLOAD_BYTES = 65_535
_PERMISSION_OF_ROLE = {"triage": "read", "maintain": "write"}


@endpoint("GET", REPO, "metadata:read")
def get_repository(request: Request) -> Answer:
    return Answer({**request.world.payloads.repository(request.repository), "network_count": 0, "subscribers_count": 0})


@endpoint("GET", REPO + "/collaborators/{username}/permission", "metadata:read", "write")
def get_permission(request: Request) -> Answer:
    account = request.world.accounts.get(request.params["username"].lower())
    if account is None:
        raise Refusal(404, f"{request.params['username']} is not a user")
    role = request.repository.role(account) if account.type == "User" else None
    base = role.base if role else "none"
    name = role.name if role and base != "none" else ""
    flags = zip(("pull", "triage", "push", "maintain", "admin"), ROLES[1:], strict=True)
    permissions = {flag: ROLES.index(base) >= ROLES.index(needed) for flag, needed in flags}
    user = {**request.world.payloads.user(account), "role_name": name, "permissions": permissions}
    return Answer({"permission": _PERMISSION_OF_ROLE.get(base, base), "role_name": name, "user": user})


@endpoint("POST", REPO + "/dispatches", "contents:write", "write")
def dispatch(request: Request) -> Answer:
    event_type, payload = request.required("event_type", str), request.optional("client_payload", dict) or {}
    check_length("Dispatch", "event_type", event_type, MAX_EVENT_TYPE)
    if len(payload) > MAX_PAYLOAD_KEYS:
        message = f"No more than {MAX_PAYLOAD_KEYS} properties are allowed; {len(payload)} were supplied."
        raise Refusal(422, f"Invalid request.\n\n{message}")
    if len(orjson.dumps(payload)) > MAX_PAYLOAD_BYTES:
        raise Refusal(422, "client_payload is too large.")
    request.repository.dispatches.append(Dispatch(event_type, payload))
    return Answer(status=204)
