# shellcheck shell=bash
# Sourced by the scripts here. MOUNTS lists mount points of one shared filesystem, one for each simulated host.
# SYMQ_LAYOUT names another installation in app/target than the built one.
set -euo pipefail

if [[ -z ${MOUNTS-} ]]; then
  echo "${0##*/}: set MOUNTS to three mounts of one shared filesystem (or to one local directory, three times)" >&2
  exit 2
fi
read -ra mounts <<<"$MOUNTS"
PATH=$(cd "$(dirname "$0")/.." && pwd)/app/target/${SYMQ_LAYOUT:-symq}/bin:$PATH
work=$(mktemp -d)
export SYMQ_LOCAL_DIR=$work SYMQ_SENDMAIL=/bin/true
spool=spool.${work##*.}
cd "$work"

# on N NAME COMMAND...: runs it as host NAME, through mount N, and under with-hosts in that mount's namespaces.
on() {
  local enter=()
  [[ -z ${HOST_NAMESPACES-} ]] || enter=(nsenter "--net=$HOST_NAMESPACES/net$1" "--uts=$HOST_NAMESPACES/uts$1")
  SYMQ_SPOOL=${mounts[$1]}/$spool SYMQ_HOST=$2 "${enter[@]}" "${@:3}"
}

fail() {
  echo "${0##*/}: $1" >&2
  tail -n 15 "$work"/symq-*/*/*.log >&2
  exit 1
}

await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.2
  done
}

expect() {
  [[ $2 == "$3" ]] || fail "$1: expected '$3', not '$2'"
  echo "ok  $1"
}

# Ends what this script started, which is whatever has inherited its local directory.
clean_up() {
  local environment
  export -n SYMQ_LOCAL_DIR
  while read -r environment; do
    environment=${environment%/environ}
    kill -KILL "${environment#/proc/}" 2>/dev/null || :
  done < <(grep -lszxF "SYMQ_LOCAL_DIR=$work" /proc/[0-9]*/environ)
  rm -rf "${mounts[0]:?}/$spool" "$work" || :
}
trap clean_up EXIT

# Of the numbers on its input: the least, the median and the greatest.
spread() {
  sort -g | awk '{ all[NR] = $1 } END { print all[1], all[int((NR + 1) / 2)], all[NR] }'
}
