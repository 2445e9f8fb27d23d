#!/usr/bin/env bash
# Builds the program for this kind of machine, and packs it with the manual and the shell completions.
#
#   deploy/release.sh [FOLDER]
#
# It writes sandtable-VERSION-TARGET.tar.gz and its SHA-256 sum to FOLDER, by default target/dist, and prints the
# archive's path. SANDTABLE names a program that is built already, to pack that.
set -euo pipefail
if [ $# -gt 1 ] || [[ ${1:-} == -* ]]; then
  echo "usage: $0 [FOLDER]" >&2
  exit 2
fi
project=$(cd "$(dirname "$0")/.." && pwd)
out=${1:-$project/target/dist}
mkdir -p "$out"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

program=${SANDTABLE:-$scratch/built/bin/sandtable}
if [ -z "${SANDTABLE:-}" ]; then
  # Unlike a build, this puts the program in a known place wherever Cargo's target folder is.
  PATH="$PATH:$scratch/built/bin" cargo install --locked --path "$project" --root "$scratch/built" --bin sandtable
elif [ ! -f "$program" ] || [ ! -x "$program" ]; then
  echo "error: SANDTABLE is $program, which is no program; give the path of one, or unset it" >&2
  exit 1
fi
install -m 755 "$program" "$scratch/sandtable"
version=$("$scratch/sandtable" --version)
name=sandtable-${version##* }-$(rustc --print host-tuple)

root=$scratch/$name
mkdir -p "$root"/{bin,share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}}
mv "$scratch/sandtable" "$root/bin"
"$root/bin/sandtable" completions bash >"$root/share/bash-completion/completions/sandtable"
"$root/bin/sandtable" completions zsh >"$root/share/zsh/site-functions/_sandtable"
"$root/bin/sandtable" completions fish >"$root/share/fish/vendor_completions.d/sandtable.fish"
manual=$root/share/doc/sandtable
mkdir -p "$manual/deploy"
cp "$project"/{README.md,LICENSE-APACHE,LICENSE-MIT} "$manual"
cp "$project"/deploy/{slurm.sh,compose.yaml,outside-cgf.yaml} "$manual/deploy"
# The examples may have been built or run where they lie.
tar -C "$project" --exclude target --exclude __pycache__ -cf - docs examples/{soccer,station}/README.md \
  libs/python/README.md libs/equipment/equipment.toml | tar -C "$manual" -xf -

owner=(--uid 0 --gid 0)
if [[ $(tar --version) == *GNU* ]]; then owner=(--owner 0 --group 0); fi
chmod -R u=rwX,go=rX "$root"
tar -C "$scratch" "${owner[@]}" --numeric-owner -czf "$scratch/$name.tar.gz" "$name"
(cd "$scratch" && if command -v sha256sum >/dev/null; then sha256sum "$name.tar.gz"; else shasum -a 256 "$name.tar.gz"; fi) \
  >"$scratch/$name.tar.gz.sha256"
mv "$scratch/$name.tar.gz" "$scratch/$name.tar.gz.sha256" "$out"
echo "$out/$name.tar.gz"
