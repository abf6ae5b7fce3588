"""The REST endpoints. Importing a module registers its own."""

from bot.sandbox.rest import apps, comments, contents, git_data, history, issues, labels, pulls, repositories, site

__all__ = ["apps", "comments", "contents", "git_data", "history", "issues", "labels", "pulls", "repositories", "site"]
