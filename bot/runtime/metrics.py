from prometheus_client import Counter, Histogram

WEBHOOKS = Counter("triagist_webhooks", "Webhook requests, by our answer", ["status"])
JOBS = Histogram(
    "triagist_job_seconds", "Runs of jobs, by outcome", ["kind", "outcome"], buckets=(0.1, 0.25, 0.5, 1, 5, 30)
)
