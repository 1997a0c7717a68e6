"""The kinds of work that a pod can do. It does them all, unless `tgu run --only` names some."""

JOB_ROLES = ("sync", "refresh", "rebuild", "issue")
KAFKA_ROLES = ("signals", "decisions", "routes", "outbox")
ROLES = (*JOB_ROLES, *KAFKA_ROLES, "forecast", "http")
