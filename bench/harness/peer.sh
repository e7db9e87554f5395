# shellcheck shell=bash
# Sourced by the harness of each peer, which first sets the array `packages`.
# It installs those packages, then runs the calling script again as init of new
# network, UTS, mount and PID namespaces, so the daemons can reach only loopback
# and all of them end with it. Only that second run gets past this file, with
# $slots, $dir (scratch space under $TMPDIR), $node (host name) and COMMAND in "$@".
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

# shellcheck source=bench/harness/packages.sh
. "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

die() { echo "${0##*/}: $*" >&2; exit 2; }

# await COMMAND...: retry for 30 s at most; on failure show the daemons' logs.
await() {
  local deadline=$((SECONDS + 30))
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      find "$dir" \( -name '*.log' -o -name messages \) -exec tail -v -n 15 {} + >&2
      die "gave up waiting for: $*"
    fi
    sleep 0.1
  done
}

slots=8
if [[ ${1-} == --slots ]]; then
  slots=${2-}
  shift 2 || shift
fi
[[ $slots =~ ^[1-9][0-9]*$ && $# -gt 0 ]] || die "usage: ${0##*/} [--slots N] COMMAND..."
((EUID == 0)) || die "needs root"

if [[ -z ${PEER_DIR-} ]]; then
  # shellcheck disable=SC2154 # The harness has set them.
  install_missing iproute2 procps "${packages[@]}" </dev/null >&2
  dir=$(mktemp -d -t peer.XXXXXX)
  trap 'rm -rf "$dir"' EXIT
  PEER_DIR=$dir env --default-signal=INT,QUIT setpriv --pdeathsig KILL \
    unshare --net --uts --pid --mount-proc --kill-child bash "$0" --slots "$slots" "$@" <&0 &
  # unshare ignores these signals, and a namespace's init heeds only SIGKILL.
  trap 'kill -KILL $(ps -o pid= --ppid $!) 2>/dev/null || :; wait; exit 130' INT TERM HUP
  wait $!
  exit
fi

dir=$PEER_DIR node=peer
unset PEER_DIR
hostname "$node"
ip link set lo up
# getaddrinfo(AI_ADDRCONFIG) finds nothing while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo
echo "127.0.0.1 $node localhost" >"$dir/hosts"
mount --bind "$dir/hosts" /etc/hosts
