# promtool test rules deployment/alerts_test.yml
rule_files: [alerts.yml]

tests:
  - name: two pods that see one ambiguous start page once
    interval: 1m
    input_series:
      - {series: 'tgu_attention{job="tgu",instance="a",kind="AMBIGUOUS_START"}', values: '1x5'}
      - {series: 'tgu_attention{job="tgu",instance="b",kind="AMBIGUOUS_START"}', values: '1x5'}
      - {series: 'tgu_attention{job="tgu",instance="a",kind="NO_POD"}', values: '0x5'}
    alert_rule_test:
      - eval_time: 2m
        alertname: TguPlansAtRisk
        exp_alerts:
          - exp_labels: {job: tgu, kind: AMBIGUOUS_START, severity: critical}
            exp_annotations:
              summary: 'AMBIGUOUS_START: 1 in ops.attention'
              runbook: docs/runbook.md#ambiguous_start

  - name: a failed job warns only when it lasts
    interval: 1m
    input_series:
      - {series: 'tgu_attention{job="tgu",kind="FAILED_JOB"}', values: '3x20'}
    alert_rule_test:
      - {eval_time: 10m, alertname: TguNeedsAttention}
      - {eval_time: 16m, alertname: TguPlansAtRisk}
      - eval_time: 16m
        alertname: TguNeedsAttention
        exp_alerts:
          - exp_labels: {job: tgu, kind: FAILED_JOB, severity: warning}
            exp_annotations:
              summary: 'FAILED_JOB: 3 in ops.attention'
              runbook: docs/runbook.md#failed_job

  - name: a hold is recalled after half a day
    interval: 1m
    input_series:
      - {series: 'tgu_attention{job="tgu",kind="HELD"}', values: '1x730'}
    alert_rule_test:
      - {eval_time: 11h, alertname: TguLeftSwitchedOff}
      - eval_time: 12h5m
        alertname: TguLeftSwitchedOff
        exp_alerts:
          - exp_labels: {job: tgu, kind: HELD, severity: info}
            exp_annotations:
              summary: 'HELD for over 12 hours'
              runbook: docs/runbook.md#held

  - name: the database is down when no pod reaches it, and then the pods go
    interval: 1m
    input_series:
      - {series: 'tgu_database_up{job="tgu",instance="a"}', values: '0x10'}
      - {series: 'tgu_database_up{job="tgu",instance="b"}', values: '1x4 0x5'}
    alert_rule_test:
      - {eval_time: 4m, alertname: TguDatabaseUnreachable}
      - eval_time: 9m
        alertname: TguDatabaseUnreachable
        exp_alerts:
          - exp_labels: {job: tgu, severity: critical}
            exp_annotations:
              summary: 'No pod gets an answer from the database'
              runbook: docs/runbook.md#the-database-is-down
      - {eval_time: 9m, alertname: TguNoPodAnswers}
      - eval_time: 20m
        alertname: TguNoPodAnswers
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: 'No pod serves metrics, so no other alert can fire'
              runbook: docs/runbook.md#no_pod

  - name: work piles up
    interval: 1m
    input_series:
      - {series: 'tgu_issue_lateness_seconds_bucket{job="tgu",le="60.0"}', values: '0+1x40'}
      - {series: 'tgu_issue_lateness_seconds_bucket{job="tgu",le="300.0"}', values: '0+2x40'}
      - {series: 'tgu_issue_lateness_seconds_bucket{job="tgu",le="+Inf"}', values: '0+2x40'}
      - {series: 'tgu_oldest_job_age_seconds{job="tgu",kind="REBUILD"}', values: '0+60x50'}
      - {series: 'tgu_consumer_lag_messages{job="tgu",instance="a",topic="routes"}', values: '1200x20'}
      - {series: 'tgu_consumer_lag_messages{job="tgu",instance="b",topic="routes"}', values: '1200x20'}
    alert_rule_test:
      - eval_time: 35m
        alertname: TguIssuingLate
        exp_alerts:
          - exp_labels: {job: tgu, severity: warning}
            exp_annotations:
              summary: 'Over a tenth of plans are issued more than a minute late'
              runbook: docs/runbook.md#work-is-piling-up
      - {eval_time: 30m, alertname: TguJobsPilingUp}
      - eval_time: 45m
        alertname: TguJobsPilingUp
        exp_alerts:
          - exp_labels: {job: tgu, kind: REBUILD, severity: warning}
            exp_annotations:
              summary: 'A REBUILD job has waited over 30 minutes'
              runbook: docs/runbook.md#work-is-piling-up
      - eval_time: 11m
        alertname: TguConsumerLagging
        exp_alerts:
          - exp_labels: {job: tgu, topic: routes, severity: warning}
            exp_annotations:
              summary: '1200 messages wait on routes'
              runbook: docs/runbook.md#work-is-piling-up
