"""How long short-lived records are kept."""

import time

import sqlalchemy as sa

from bot.store.buckets import buckets
from bot.store.erase import erased
from bot.store.jobs import jobs
from bot.store.missed import missed
from bot.store.posts import posts
from bot.store.schema import delete_batch

DAY = 24 * 3600


def prune(db: sa.Connection) -> bool:
    """Delete one batch. True if there may be more."""
    now = time.time()
    expired = {
        # An id outlives GitHub's redelivery window, which is 7 days at the most.
        jobs: ((jobs.c.state == "done") & (jobs.c.created_at < now - 8 * DAY))
        | ((jobs.c.state == "failed") & (jobs.c.created_at < now - 30 * DAY)),
        missed: missed.c.noticed_at < now - 8 * DAY,
        erased: erased.c.erased_at < now - 8 * DAY,
        buckets: buckets.c.used_at < now - DAY,
        # An answer's record outlives the failed event that could be replayed.
        posts: posts.c.key.startswith("reply-") & (posts.c.intended_at < now - 31 * DAY),
    }
    return any(delete_batch(db, table, condition) for table, condition in expired.items())
