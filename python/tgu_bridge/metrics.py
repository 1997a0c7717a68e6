"""What this pod counts itself. No label names a spacecraft or a customer."""

from prometheus_client import Counter, Gauge, Histogram

ISSUE_LATENESS = Histogram(
    "tgu_issue_lateness_seconds",
    "From the moment a plan was due to its claim.",
    buckets=(0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 900, 3600),
)
STARTS = Counter("tgu_starts", "Calls to start a process, by what became of the attempt.", ["outcome"])
JOBS = Counter("tgu_jobs_run", "Jobs that this pod ran.", ["kind", "result"])
MESSAGES = Counter("tgu_messages", "Kafka messages that this pod consumed.", ["topic", "outcome"])
CONSUMER_LAG = Gauge("tgu_consumer_lag_messages", "The group's unread messages; NaN if Kafka does not say.", ["topic"])
OUTSIDE_CALLS = Histogram("tgu_outside_call_seconds", "Calls to NSI, ballistics and Zeebe.", ["service", "result"])
