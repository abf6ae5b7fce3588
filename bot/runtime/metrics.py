"""What this process counts and knows, for Prometheus."""

from dataclasses import dataclass

from prometheus_client import Counter, Gauge, Histogram

from bot.github.app import GitHubApp

WEBHOOKS = Counter("triagist_webhooks", "Webhook requests, by our answer", ["status"])
JOBS = Histogram(
    "triagist_job_seconds", "Runs of jobs, by outcome", ["kind", "outcome"], buckets=(0.1, 0.25, 0.5, 1, 5, 30)
)

# Set at each scrape.
READY = Gauge("triagist_ready", "1 if the App is set up and the database answers")
QUEUE = Gauge("triagist_queue_jobs", "Unfinished jobs of all nodes", ["state"])
LAG = Gauge("triagist_queue_lag_seconds", "How long ago the oldest unfinished job became due")
NODES = Gauge("triagist_nodes", "Server processes in service")
RATE_LIMIT = Gauge("triagist_rate_limit_remaining_ratio", "The least that any installation has left", ["resource"])


@dataclass(frozen=True, slots=True)
class Budget:
    installation_id: int
    resource: str
    remaining: int
    limit: int

    @property
    def share(self) -> float:
        return self.remaining / max(self.limit, 1)


def budgets(github: GitHubApp) -> list[Budget]:
    """As of this process's last calls, the lowest first."""
    known = (
        Budget(installation_id, resource, remaining, limit)
        for installation_id, api in list(github.installations.items())
        for resource, (remaining, limit) in api.budget.items()
    )
    return sorted(known, key=lambda budget: budget.share)
