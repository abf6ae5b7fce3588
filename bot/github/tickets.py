"""Reading an issue or a pull request that another issue links."""

from urllib.parse import urlsplit

from bot.github.api import Api, RepoApi
from bot.github.errors import GitHubError
from bot.github.events import Comment, Issue
from bot.text.references import Reference
from bot.trackers.ticket import MAX_COMMENTS, Ticket, Unreadable


def is_github_address(api_url: str, url: str) -> bool:
    """Whether `url` is on the site that this API serves: github.com, an Enterprise Server or a data-residency host."""
    return urlsplit(url).netloc.lower().removeprefix("www.") == urlsplit(api_url).netloc.lower().removeprefix("api.")


async def fetch_ticket(api: Api, reference: Reference, home: str | None, *, public_only: bool) -> Ticket:
    """With `public_only`, any repository but `home` must be public: an installation's token reads private ones."""
    name = reference.repository or home
    if name is None:
        raise Unreadable("there is no repository to look in; write owner/repo#123")
    github, is_home = RepoApi(api, name), name.casefold() == (home or "").casefold()
    try:
        if not is_home:
            facts = await github.describe()
            if public_only and facts["private"] and facts["full_name"].casefold() != (home or "").casefold():
                raise Unreadable("the repository is private")
            github = RepoApi(api, facts["full_name"])
        # A transferred issue redirects, perhaps into a private repository, so it counts as unreadable.
        found = await github.get(f"/issues/{reference.id}")
        listed = (
            await github.get(f"/issues/{reference.id}/comments", per_page=2 * MAX_COMMENTS) if found["comments"] else []
        )
    except GitHubError as error:
        raise Unreadable(f"GitHub answered {error.status}" if error.status else "GitHub could not be reached") from None
    issue, comments = Issue.model_validate(found), map(Comment.model_validate, listed)
    return Ticket(
        Reference("github", reference.id, None if is_home else github.full_name),
        issue.html_url,
        issue.title,
        issue.body,
        issue.label_names,
        issue.type.name if issue.type else None,
        issue.state,
        tuple(comment.body for comment in comments if not comment.user.is_bot and not comment.body.startswith("/")),
    )
