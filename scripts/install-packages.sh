#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that the demo or the tests need. Does nothing when all are there.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "No apt-get here: install PostgreSQL 15+ with pg_cron and PostGIS, and sqitch, by hand." >&2
  exit 0
fi

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }
refreshed=
refresh() { [ -n "$refreshed" ] || as_root apt-get update -qq >&2; refreshed=yes; }

# The newest server that is installed, which is the one the sandbox runs; else the distribution's.
pg=$(find /usr/lib/postgresql -name initdb 2>/dev/null | cut -d/ -f5 | sort -n | tail -1 || true)
if [ -z "$pg" ]; then
  refresh
  pg=$(apt-cache depends postgresql | sed -n 's/.*Depends: postgresql-\([0-9]*\)$/\1/p' | head -1)
fi
if [ "$pg" -lt 15 ]; then
  echo "PostgreSQL $pg is too old: tgu needs 15 or later (Debian 12, Ubuntu 24.04)." >&2
  exit 1
fi

wanted=(python3-venv sqitch libdbd-pg-perl "postgresql-$pg"{,-cron,-postgis-3,-postgis-3-scripts})
if [ "$1" = test ]; then
  wanted+=("postgresql-$pg"-{pgtap,plpgsql-check} libtap-parser-sourcehandler-pgtap-perl pgbouncer maven git)
  if ! command -v chromium google-chrome chromium-browser >/dev/null; then
    # On Ubuntu, chromium-browser installs the snap.
    if grep -qi ubuntu /etc/os-release; then wanted+=(chromium-browser); else wanted+=(chromium); fi
  fi
fi

missing=()
for package in "${wanted[@]}"; do installed "$package" || missing+=("$package"); done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing ${missing[*]}"
refresh
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
