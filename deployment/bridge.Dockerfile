# Build from the repository's root: docker build -f deployment/bridge.Dockerfile -t tgu-bridge:0.2.0 .
FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements/bridge.lock requirements/
RUN python -m venv /opt/tgu && /opt/tgu/bin/pip install --require-hashes -r requirements/bridge.lock
COPY . .
RUN /opt/tgu/bin/pip install --no-deps .

FROM python:3.11-slim-bookworm AS runtime
# Versions are the distribution's, so that a rebuild takes its security updates.
# hadolint ignore=DL3008
RUN apt-get update \
 && apt-get install -y --no-install-recommends sqitch libdbd-pg-perl postgresql-client \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --no-create-home --home-dir /tmp tgu
COPY --from=build /opt/tgu /opt/tgu
ENV PATH=/opt/tgu/bin:$PATH PYTHONUNBUFFERED=1 TZ=UTC

# The demo brings a PostgreSQL server of its own, so it is an image apart.
FROM runtime AS demo
COPY requirements/sandbox.lock scripts/install-packages.sh /source/
RUN /source/install-packages.sh demo \
 && rm -rf /var/lib/apt/lists/* \
 && pip install --no-cache-dir --require-hashes -r /source/sandbox.lock
USER 10001:10001
ENTRYPOINT ["tgu-sandbox", "demo"]

# docker build -f deployment/bridge.Dockerfile --target orbits -t tgu-orbits:0.2.0 .
FROM runtime AS orbits
COPY requirements/orbits.lock /source/
RUN pip install --no-cache-dir --require-hashes -r /source/orbits.lock
EXPOSE 8090
USER 10001:10001
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8090/health/ready', timeout=10)"]
ENTRYPOINT ["tgu-orbits", "serve", "--host=0.0.0.0"]

FROM runtime AS bridge
# A pod refuses this address unless it has a token.
ENV TGU_HTTP_HOST=0.0.0.0
EXPOSE 8080
USER 10001:10001
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/health/ready', timeout=10)"]
ENTRYPOINT ["tgu"]
CMD ["run"]
