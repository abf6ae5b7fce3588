from bot.github.api import RepoApi, segment
from bot.github.errors import NotFound
from bot.roles import Role


async def fetch_role(github: RepoApi, login: str) -> Role:
    try:
        access = await github.get(f"/collaborators/{segment(login)}/permission")
    except NotFound:
        return Role.ANYONE
    if access["permission"] in ("admin", "maintain", "write"):
        return Role.WRITE
    # `permission` calls triage "read", and a custom role has a name of its own.
    granted = (access.get("user") or {}).get("permissions") or {}
    return Role.TRIAGE if access.get("role_name") == "triage" or granted.get("triage") else Role.ANYONE
