"""A route as one line of a comment, and as text for a terminal."""

from bot.render import escape
from bot.route.values import Refusal, Route, Routing


def route_line(route: Routing) -> str:
    if isinstance(route, Refusal):
        return f"**Not routed.** {escape.text(route.gate.refusal or '', 700)}"
    parts = [" + ".join(map(escape.code, route.team or (route.agent,))), route.complexity]
    parts.append(f"{route.tier} ({escape.code(route.model)})")
    if route.flags:
        parts.append("risk: " + ", ".join(map(escape.code, route.flags)))
    if route.override and route.override.by:
        parts.append(f"set by {escape.text(route.override.by)}")
    if route.agile and route.agile.sprint_goal:
        parts.append(f"sprint goal: {escape.text(route.agile.sprint_goal, 150)}")
    return "Route: " + " · ".join(parts)


def route_text(route: Routing) -> str:
    if isinstance(route, Refusal):
        return route.gate.refusal or ""
    lines = [f"Route: {' + '.join(route.team or (route.agent,))}, {route.complexity}, {route.tier} ({route.model})"]
    lines += [f"Risk: {flag} ({', '.join(words)})" for flag, words in route.flags.items()]
    if route.agile and route.agile.sprint_goal:
        lines.append(f"Sprint goal: {route.agile.sprint_goal}")
    return "\n".join(lines)


def route_answer(route: Routing, record_yaml: str) -> str:
    lines = [route_line(route)]
    if isinstance(route, Route) and route.override:
        lines.append("`/route auto` goes back to the automatic route.")
    return "\n\n".join([*lines, escape.folded("Details", escape.fenced(record_yaml, "yaml"))])


def handed_off(route: Route) -> str:
    return f"Handing off. {route_line(route)}"


def not_handed_off(cause: str) -> str:
    return f"**Not handed off.** {escape.text(cause, 700)}"
