# For tgu-orbits, whose /metrics needs its token. An outage of it shows in the bridge's alerts, as FAILED_JOB.
groups:
  - name: tgu-orbits
    rules:
      - alert: TguOrbitsStaleElements
        expr: max by (job) (tgu_orbits_stale_elements) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} spacecraft are planned on old elements; /health/ready names them"
          runbook: "docs/orbits.md#in-production"

      - alert: TguOrbitsSourceFails
        expr: max by (job) (tgu_orbits_failing_sources) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: A file or URL cannot be read, so a restart would fail; /health/ready gives the cause
          runbook: "docs/orbits.md#in-production"
