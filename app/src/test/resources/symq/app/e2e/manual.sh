#!/bin/bash
# Sourced by ManualIT before a page's blocks: what a reader would have at hand, and words for the pages' test comments.
set -eE -o pipefail
place=manual.sh output=/dev/null
exec 3>&2
trap 'echo "$place: status $? from $BASH_COMMAND: $(cat "$output")" >&3' ERR
USER=$(id -un)

# The home passes for a built checkout. With no pom.xml and no .git, its launchers never start Maven.
cp -R "$CHECKOUT"/{bin,etc,examples} .
ln -s "$CHECKOUT/app" app
mkdir logs
echo 'all: ; @echo made' >Makefile
for name in job step gather alert report a b backup; do
  printf '#!/bin/sh\necho %s\n' "$name" >"$name.sh"
done

# lab [TOML]: makes the site that the pages speak of. No daemon runs until a page starts one.
lab() {
  cat >lab.toml <<EOF
name = "lab"
login_shell = false
kill_delay = 0
manager_timeout = "2m"
field = [{ host = "n1", processors = 8, memory = "4gb" }, { host = "n2", processors = 8, memory = "4gb" }]
[queue.long]
${1-}
EOF
  export SYMQ_HOST=n1
  symq init --config lab.toml
}

# next_job N: uses up job numbers, so that the next is N.
next_job() {
  local id
  while id=$(qsub -h job.sh); qdel "$id"; ((${id%%.*} + 1 < $1)); do :; done
}

# await STATE ID
await() {
  local end=$((SECONDS + PATIENCE))
  until [[ $(qstat -xf "$2") == *"job_state = $1"* ]]; do
    ((SECONDS < end))
    sleep 0.05
  done
}

# trace: writes a workload of one job as log.swf and log.swf.xz.
trace() {
  echo '1 0 0 60 4 -1 -1 4 120 -1 1 1 1 1 1 1 -1 -1' | tee log.swf | xz >log.swf.xz
}
