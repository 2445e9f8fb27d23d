#!/usr/bin/env bash
# Builds the image of deploy/compose.yaml from a program that is compiled on this machine. Nothing is pulled.
#
#   deploy/image.sh [NAME]
#
# NAME is by default `sandtable`. SANDTABLE names a static program for Linux that is built already, to take that.
set -euo pipefail
if [ $# -gt 1 ] || [[ ${1:-} == -* ]]; then
  echo "usage: $0 [NAME]" >&2
  exit 2
fi
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

program=${SANDTABLE:-$scratch/bin/sandtable}
if [ -z "${SANDTABLE:-}" ]; then
  PATH="$PATH:$scratch/bin" RUSTFLAGS="-C target-feature=+crt-static -C strip=symbols" \
    cargo install --locked --target "$(rustc --print host-tuple)" --path "$project" --root "$scratch" --bin sandtable
fi
if [ ! -f "$program" ] || [[ $(LC_ALL=C ldd "$program" 2>&1) != *@(statically linked|not a dynamic executable)* ]]; then
  echo "error: $program is no static program for Linux; docs/deployment.md says how to build one" >&2
  exit 1
fi
mkdir "$scratch/context"
install -m 755 "$program" "$scratch/context/sandtable"
docker build --quiet --file "$project/deploy/Dockerfile" --target prebuilt --tag "${1:-sandtable}" "$scratch/context"
