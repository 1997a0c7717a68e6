# Build from the repository's root: docker build -f deployment/database.Dockerfile -t tgu-database .
FROM postgres:15-bookworm
# Versions are the repository's, so that a rebuild takes its security updates.
# hadolint ignore=DL3008
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      "postgresql-$PG_MAJOR-cron" "postgresql-$PG_MAJOR-postgis-3" "postgresql-$PG_MAJOR-postgis-3-scripts" \
      "postgresql-$PG_MAJOR-pgtap" \
 && rm -rf /var/lib/apt/lists/*
# Run once, on an empty volume. It reads OWNER_PASSWORD and BRIDGE_PASSWORD.
COPY deployment/bootstrap.sql /docker-entrypoint-initdb.d/
CMD ["postgres", "-c", "shared_preload_libraries=pg_cron", "-c", "cron.database_name=tgu", "-c", "cron.use_background_workers=on"]
