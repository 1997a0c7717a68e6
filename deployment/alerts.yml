# Prometheus alert rules. Every pod reports the database's gauges, so the rules take their maximum.
# `runbook` is a path in this repository; put your copy's address before it where you route alerts.
groups:
  - name: tgu
    rules:
      - alert: TguPlansAtRisk
        expr: >-
          max by (job, kind) (tgu_attention{kind=~"NO_POD|BLOCKED|CONSUMER_STUCK|MESSAGES_LOST|STALE_TICK|AMBIGUOUS_START|SILENT_ATTEMPT|OVERDUE_PLAN|REPEATED_REFUSALS|PASS_GONE|OUTAGE_HITS_PLAN|STATION_OVERBOOKED|CONTRADICTING_DECISION|CONTRADICTING_REPORT|SCHEDULE_ENDING"})
          > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.kind }}: {{ $value }} in ops.attention"
          runbook: "docs/runbook.md#{{ $labels.kind | toLower }}"

      # Most of these pass by themselves, as a job that succeeds at its second try does.
      - alert: TguNeedsAttention
        expr: >-
          max by (job, kind) (tgu_attention{kind=~"GAP|SUSPECT_REPLY|FAILED_JOB|ANTENNAS_UNKNOWN|STALE_PASSES|FAILED_EVENT|UNSENT_EVENTS|DEAD_LETTER|AWAITING_VALUES|CANNOT_BE_MET|RETRACTED_ROUTE"})
          > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }}: {{ $value }} in ops.attention"
          runbook: "docs/runbook.md#{{ $labels.kind | toLower }}"

      # Someone chose these, and may have forgotten.
      - alert: TguLeftSwitchedOff
        expr: max by (job, kind) (tgu_attention{kind=~"HELD|ISSUING_OFF"}) > 0
        for: 12h
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.kind }} for over 12 hours"
          runbook: "docs/runbook.md#{{ $labels.kind | toLower }}"

      - alert: TguNoPodAnswers
        expr: absent(tgu_database_up)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No pod serves metrics, so no other alert can fire
          runbook: "docs/runbook.md#no_pod"

      - alert: TguDatabaseUnreachable
        expr: max by (job) (tgu_database_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No pod gets an answer from the database
          runbook: "docs/runbook.md#the-database-is-down"

      - alert: TguIssuingLate
        expr: histogram_quantile(0.9, sum by (job, le) (rate(tgu_issue_lateness_seconds_bucket[15m]))) > 60
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Over a tenth of plans are issued more than a minute late
          runbook: "docs/runbook.md#work-is-piling-up"

      - alert: TguJobsPilingUp
        expr: max by (job, kind) (tgu_oldest_job_age_seconds) > 1800
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A {{ $labels.kind }} job has waited over 30 minutes"
          runbook: "docs/runbook.md#work-is-piling-up"

      - alert: TguConsumerLagging
        expr: max by (job, topic) (tgu_consumer_lag_messages) > 1000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} messages wait on {{ $labels.topic }}"
          runbook: "docs/runbook.md#work-is-piling-up"
