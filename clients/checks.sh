# shellcheck shell=bash
# Sourced by the clients' checks, which run under a time limit.
set -euxo pipefail

await() {
  until "$@"; do sleep 0.2; done 2>/dev/null
}

# ended_with NAME PATTERN: whether the one job whose name starts so has finished, with a record that matches.
ended_with() {
  local id
  id=$(qstat -x -w | awk -v name="$1" 'index($2, name) == 1 && $5 == "F" { print $1 }')
  [[ $id && $(qstat -x -f -w "$id") == *$2* ]]
}
