#!/usr/bin/env bash
# Puts promtool at the given path. The package is only unpacked, because installing it would start a Prometheus.
set -euo pipefail

target=$1
if found=$(command -v promtool); then
  ln -sf "$found" "$target"
  exit 0
elif ! command -v apt-get >/dev/null; then
  echo "No apt-get here: put promtool on the PATH, or the alert rules will not be tested." >&2
  exit 0
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Newer releases have split promtool off. An image without package lists gets them first.
download() { (cd "$work" && { apt-get download -qq promtool || apt-get download -qq prometheus; }); }
if ! download 2>/dev/null; then
  if [ "$(id -u)" = 0 ]; then apt-get update -qq; else sudo apt-get update -qq; fi
  download
fi
dpkg-deb --fsys-tarfile "$work"/*.deb | tar -x -C "$work" ./usr/bin/promtool
install -m 755 "$work/usr/bin/promtool" "$target"
