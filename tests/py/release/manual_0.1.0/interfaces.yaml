# The examples of the 0.1.0 manual, with the ids of fills/0.1.0.sql. Defaults, statuses, fields and metrics were recorded
# from release 0.1.0. Calls are made in this order.
functions: >
  core.now imaging.apply_route imaging.change_request imaging.create_request imaging.delete_request
  imaging.rebuild_grid imaging.retract_route ops.check_invariants ops.diagnosis ops.discard_event
  ops.dismiss_dead_letter ops.dismiss_dead_letters ops.dismiss_flag ops.enable_issuing ops.findings ops.metrics
  ops.overview ops.refresh_fleet ops.retry_event ops.retry_job ops.retry_jobs ops.tick tgu.adopt_plan
  tgu.apply_decision tgu.declare_outage tgu.hold_spacecraft tgu.lift_outage tgu.request_rebuild tgu.request_refresh
  tgu.request_sync tgu.resolve_attempt tgu.resume_spacecraft tgu.withdraw_plan

variables:
  TGU_LOG_LEVEL: "info"
  TGU_DATABASE_URL: "required"
  TGU_DATABASE_LISTEN_URL: "None"
  TGU_POLL_SECONDS: "5"
  TGU_WIRE_TIMEZONE: "UTC"
  TGU_BALLISTICS_STATION_FIELD: "stationId"
  TGU_BALLISTICS_START_FIELD: "startTime"
  TGU_BALLISTICS_END_FIELD: "endTime"
  TGU_FETCH_TIMEOUT_SECONDS: "30"
  TGU_NSI_URL: "required"
  TGU_NSI_HEADERS: "{}"
  TGU_BALLISTICS_URL: "required"
  TGU_BALLISTICS_HEADERS: "{}"
  TGU_BALLISTICS_CONCURRENCY: "16"
  TGU_KAFKA_BOOTSTRAP_SERVERS: "required"
  TGU_KAFKA_PROPERTIES: "{}"
  TGU_KAFKA_SIGNALS_TOPIC: "pcp.tgu.visibility-windows-changed.v1"
  TGU_KAFKA_SIGNALS_GROUP: "tgu-signals"
  TGU_KAFKA_DECISIONS_TOPIC: "pcp.tgu.satellite-plan-decision.v1"
  TGU_KAFKA_DECISIONS_GROUP: "tgu-decisions"
  TGU_KAFKA_ROUTES_TOPIC: "pcp.route.georeference.v1"
  TGU_KAFKA_ROUTES_GROUP: "tgu-routes"
  TGU_KAFKA_STATUS_TOPIC: "pcp.request.status.v1"
  TGU_ZEEBE_ADDRESS: "required"
  TGU_ZEEBE_PROCESS_ID: "createSatelliteMission"
  TGU_ZEEBE_TIMEOUT_SECONDS: "15"
  TGU_ZEEBE_CONCURRENCY: "32"
  TGU_ZEEBE_TLS: "False"
  TGU_ZEEBE_CA_FILE: "None"
  TGU_ZEEBE_OAUTH_URL: "None"
  TGU_ZEEBE_CLIENT_ID: "None"
  TGU_ZEEBE_CLIENT_SECRET: "None"
  TGU_ZEEBE_AUDIENCE: "zeebe-api"
  TGU_ZEEBE_SCOPE: "None"
  TGU_HTTP_HOST: "127.0.0.1"
  TGU_HTTP_PORT: "8080"
  TGU_API_TOKEN: "None"
  TGU_API_READ_TOKEN: "None"
  TGU_TEST_CONTROLLER_ENABLED: "False"

commands:
  - tgu: status
    says: AMBIGUOUS_START
  - tgu: status --limit 5 --json
    fields: actBy detail kind remedy since subject
  - tgu: doctor
    says: Ballistics
  - tgu: bpmn deploy --yes
    says: Deployed createSatelliteMission
  - tgu: db status
    as: tgu_owner
  - tgu: plan $folder/passes.json --now 2026-03-01T00:00Z --target-minutes 360 --delta-minutes 60
    says: 2026-03-01 01:02:03  2026-03-01 07:10:00
  - tgu: plan $folder/passes.json --now 2026-03-01T00:00Z --json --explain
    fields: >
      passes.boundaries passes.endTime passes.reason passes.startTime passes.stationId passes.verdict plans.endTime
      plans.kppId plans.startTime
  - tgu: plan --spacecraft 1 --target-minutes 300 --json
    fields: change endTime kppId startTime
  - tgu: dead-letters list --all --limit 5
    as: tgu_reader
    says: MALFORMED
  - tgu: dead-letters show 1 --raw
    as: tgu_reader
    says: not JSON

http:
  - call: GET /api/plans?status=ACCEPTED&status=PLANNED&from=2026-03-01T00:00:00%2B03:00&to=2199-01-01T00:00:00Z&limit=5
    status: 200
    fields: >
      items.acceptedAt items.endTime items.kppId items.latestAttempt.attemptId items.latestAttempt.attemptNo
      items.latestAttempt.processInstanceKey items.latestAttempt.reason items.latestAttempt.status items.planId
      items.spacecraftId items.startTime items.status items.supersededByPlanId next
  - call: GET /api/plans/1?status=ACCEPTED&limit=1
    status: 200
    fields: >
      items.acceptedAt items.endTime items.kppId items.latestAttempt.attemptId items.latestAttempt.attemptNo
      items.latestAttempt.processInstanceKey items.latestAttempt.reason items.latestAttempt.status items.planId
      items.spacecraftId items.startTime items.status items.supersededByPlanId next
  - call: GET /api/plans/99
    status: 404
    fields: detail field status title type
  - call: GET /api/platforms?active=true
    status: 200
    fields: >
      items.active items.businessKey items.id items.mission items.name items.noradId items.spacecraftId items.status
      items.validFrom items.validTo next
  - call: POST /v1/requests
    body: |
      {"id": "0b9f6c1e-5a52-4c0e-9d57-1f1d3c7a2b10", "name": "Taveuni",
       "geometry": "POLYGON((179.8 -17.1, -179.8 -17.1, -179.8 -16.6, 179.8 -16.6, 179.8 -17.1))",
       "beginDateTime": "2030-03-01T00:00:00Z", "endDateTime": "2130-04-01T00:00:00Z", "surveyType": "OPTICS",
       "coverageRequiredPercent": 95, "optics": {"resolution": 2, "maxCloudCover": 20}}
    status: 201
    fields: >
      areaKm2 beginDateTime coveragePercent coverageRequiredPercent createdAt endDateTime geometry.coordinates
      geometry.type id importance matchCount name optics.maxCloudCover optics.resolution refusals
      remainingGeometry.coordinates remainingGeometry.type remainingKm2 status surveyType uncheckedLimits
  - call: POST /v1/requests
    body: |
      {"geometry": {"type": "Polygon", "coordinates": [[[30, 50], [31, 50], [31, 51], [30, 50]]]},
       "beginDateTime": [2030, 3, 1, 9, 30], "endDateTime": 5000000000, "surveyType": "RSA", "importance": 2,
       "rsa": {"resolution": 3, "polarisation": "VV", "interferometry": true}}
    status: 201
    fields: >
      areaKm2 beginDateTime coveragePercent coverageRequiredPercent createdAt endDateTime geometry.coordinates
      geometry.type id importance matchCount refusals remainingGeometry.coordinates remainingGeometry.type
      remainingKm2 rsa.interferometry rsa.polarisation rsa.resolution status surveyType uncheckedLimits
  - call: GET /v1/requests?status=ACCEPTED&status=ACTIVE&bbox=179,-18,-179,-16&surveyType=OPTICS&name=Tav&from=2030-01-01T00:00:00Z&to=2131-01-01T00:00:00Z
    status: 200
    fields: >
      items.areaKm2 items.beginDateTime items.coveragePercent items.coverageRequiredPercent items.createdAt
      items.endDateTime items.id items.importance items.matchCount items.name items.optics.maxCloudCover
      items.optics.resolution items.remainingKm2 items.status items.surveyType next
  - call: GET /v1/requests/map?limit=5
    status: 200
    fields: >
      features.geometry.coordinates features.geometry.type features.id features.properties.areaKm2
      features.properties.beginDateTime features.properties.coveragePercent
      features.properties.coverageRequiredPercent features.properties.createdAt features.properties.endDateTime
      features.properties.id features.properties.importance features.properties.matchCount
      features.properties.remainingKm2 features.properties.rsa.interferometry features.properties.rsa.polarisation
      features.properties.rsa.resolution features.properties.status features.properties.surveyType features.type next
      type
  - call: GET /v1/requests/$request
    status: 200
    fields: >
      areaKm2 beginDateTime coveragePercent coverageRequiredPercent createdAt endDateTime geometry.coordinates
      geometry.type id importance lastMatchedAt matchCount name optics.maxCloudCover refusals
      remainingGeometry.coordinates remainingGeometry.type remainingKm2 status surveyType uncheckedLimits
  - call: GET /v1/requests/$request/matches
    status: 200
    fields: >
      items.appliedKm2 items.beginDateTime items.endDateTime items.gainedPercent items.matchedAt items.originalKm2
      items.outcome items.refusedFor items.routeId items.spacecraftId items.uncheckedLimits next
  - call: GET /v1/requests/$request/cells
    status: 200
    fields: items.bbox items.coveragePercent items.id next
  - call: PATCH /v1/requests/0b9f6c1e-5a52-4c0e-9d57-1f1d3c7a2b10
    body: |
      {"importance": -1}
    status: 422
    fields: detail field status title type
  - call: PATCH /v1/requests/0b9f6c1e-5a52-4c0e-9d57-1f1d3c7a2b10
    body: |
      {"importance": 3, "endDateTime": "2131-01-01T00:00:00Z"}
    status: 200
    fields: >
      areaKm2 beginDateTime coveragePercent coverageRequiredPercent createdAt endDateTime geometry.coordinates
      geometry.type id importance matchCount name optics.maxCloudCover optics.resolution refusals
      remainingGeometry.coordinates remainingGeometry.type remainingKm2 status surveyType uncheckedLimits
  - call: DELETE /v1/requests/0b9f6c1e-5a52-4c0e-9d57-1f1d3c7a2b10
    status: 204
  - call: GET /v1/cells?bbox=170,-10,-170,10&minImportance=0.1
    status: 200
    fields: items.bbox items.id items.importance items.requestCount next
  - call: GET /v1/cells/priority-map
    status: 200
    fields: >
      features.geometry.coordinates features.geometry.type features.id features.properties.bbox features.properties.id
      features.properties.importance features.properties.requestCount features.type next type
  - call: GET /v1/grid/settings
    status: 200
    fields: builtAt builtCellSizeDegrees cellSizeDegrees
  - call: PUT /v1/grid/settings
    body: |
      {"cellSizeDegrees": 0.5}
    status: 200
    fields: builtAt builtCellSizeDegrees cellSizeDegrees
  - call: POST /v1/grid/rebuild
    status: 200
    fields: builtAt builtCellSizeDegrees cellSizeDegrees
  - call: GET /health/live
    status: 200
    fields: status
  - call: GET /health/ready
    status: 200
    fields: status
  - call: POST /test/tgu/spacecraft/3/refresh-visibility
    status: 202
  - call: POST /test/tgu/spacecraft/3/rebuild-plans
    status: 202
  - call: POST /test/tgu/plans/$plan/issue
    status: 409
    fields: detail status title type
  - call: POST /test/tgu/plan-decisions
    body: |
      {"eventId": "$event", "spacecraftId": "3", "planId": "$plan", "attemptId": "$event",
       "decision": "REJECTED", "decisionTime": "2026-03-01T09:30:00Z", "reason": "no uplink"}
    status: 404
    fields: detail field status title type
  - call: GET /test/tgu/external-points/1
    status: 200
    fields: endTime startTime stationId

metrics: >
  tgu_active_spacecraft tgu_attempts_last_hour tgu_attention tgu_consumer_lag_messages tgu_database_up
  tgu_issue_lateness_seconds tgu_jobs tgu_jobs_run_total tgu_messages_total tgu_oldest_job_age_seconds
  tgu_open_attempts tgu_outside_call_seconds tgu_starts_total tgu_tick_age_seconds tgu_unsent_events

messages:
  - topic: signals
    value: |
      {"eventId": "$event", "spacecraftId": "5", "noradId": 5, "changedAt": "2026-03-01T09:30:00Z"}
    effect: select status = 'PENDING' from tgu.visibility_refresh_job where spacecraft_id = '5'
  - topic: decisions
    value: |
      {"eventId": "$event", "spacecraftId": "3", "planId": "$plan", "attemptId": "$attempt",
       "decision": "REJECTED", "decisionTime": "2026-03-01T09:30:00Z", "reason": "no uplink"}
    effect: select status = 'REJECTED' from tgu.plan_issue_attempt where spacecraft_id = '3'
  - topic: routes
    value: |
      {"data": {"routeId": "R-1", "beginDateTime": "2026-03-02T22:10:00Z", "endDateTime": "2026-03-02T22:10:12Z",
       "geometry": "POLYGON((179.7 -17.2, -179.9 -17.2, -179.9 -16.5, 179.7 -16.5, 179.7 -17.2))",
       "spacecraftId": 40069, "surveyType": "OPTICS", "polarisation": null, "interferometry": null,
       "resolutionRange": 1.5, "resolutionAzimuth": 1.5, "rollAngle": -12.5, "sunAngle": 58, "cloudCover": 5}}
    effect: select cloud_cover = 5 from imaging.route where route_id = 'R-1'
