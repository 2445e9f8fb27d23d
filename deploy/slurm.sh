#!/usr/bin/env bash
# Plays a batch as a Slurm job array, a shard in each task, and merges the shards when all have ended.
#
#   deploy/slurm.sh SHARDS OUT [ARGUMENTS OF sandtable batch]
#   deploy/slurm.sh 16 results/alta --runs 5000 --plan east --plan west
#
# The nodes must share the working folder. The batch ends up in OUT, and the shards and logs in OUT.shards.
# The same command again plays only what is missing. SANDTABLE names the program, if it is not on the PATH.
# CORES is the cores for each task, by default 1. sbatch takes its own settings from the environment, such as
# SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT.
set -euo pipefail
sandtable="${SANDTABLE:-sandtable}"

case "${1:-}" in
--as-shard)
  exec "$sandtable" batch --shard "$SLURM_ARRAY_TASK_ID/$2" --out "$3.shards/$SLURM_ARRAY_TASK_ID" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}" "${@:4}"
  ;;
--as-merge)
  shards=()
  for ((number = 1; number <= $2; number++)); do
    if [ -d "$3.shards/$number" ]; then shards+=("$3.shards/$number"); fi
  done
  exec "$sandtable" merge --out "$3" "${@:4}" -- "${shards[@]:-$3.shards/1}"
  ;;
esac

if [ $# -lt 2 ] || [[ ! $1 =~ ^[1-9][0-9]*$ ]] || [[ $2 == -* ]]; then
  echo "usage: $0 SHARDS OUT [ARGUMENTS OF sandtable batch]" >&2
  exit 2
fi
if ! command -v "$sandtable" >/dev/null; then
  echo "error: cannot find $sandtable; install it, or set SANDTABLE to its path" >&2
  exit 1
fi
count=$1 out=${2%/}
mkdir -p "$out.shards"
logs=${out//%/%%}.shards
force=
for argument in "${@:3}"; do
  if [ "$argument" = --force ]; then force=--force; fi
done

array=$(sbatch --parsable --job-name sandtable --array "1-$count" --cpus-per-task "${CORES:-1}" \
  --output "$logs/%a.log" "$0" --as-shard "$count" "$out" "${@:3}")
# After any end, so that its log names the shards that are missing or cut short.
merge=$(sbatch --parsable --job-name sandtable-merge --dependency "afterany:${array%%;*}" \
  --output "$logs/merge.log" "$0" --as-merge "$count" "$out" $force)
echo "Submitted the array ${array%%;*} and its merge ${merge%%;*}. The verdict will be in $out.shards/merge.log."
