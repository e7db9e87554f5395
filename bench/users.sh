# shellcheck shell=bash
# Sourced, in place of common.sh, by the scripts that take three existing accounts: SERVICE USER OTHER_USER.
# shellcheck source-path=SCRIPTDIR
(($# >= 3 && EUID == 0)) || {
  echo "usage, as root: $(sed -n 's/^# Usage: //p' "$0")" >&2
  exit 2
}
source "$(dirname "$0")/common.sh"
service=$1 ann=$2 bob=$3
home=${mounts[0]}/$spool.$ann others=${mounts[0]}/$spool.$bob
chmod 1777 "$work" # as /tmp is, so that each user gets a resident

# as USER COMMAND...: on a login host.
as() {
  on 2 login setpriv --reuid "$1" --regid "$(id -g "$1")" --init-groups "${@:2}"
}

# Root may have no rights there.
remove_files() {
  as "$ann" rm -rf "$home" || :
  as "$bob" rm -rf "$others" || :
  clean_up 2>/dev/null
  as "$service" rm -rf "${mounts[0]}/$spool" || :
}
trap remove_files EXIT
as "$ann" mkdir -m 700 "$home"
as "$bob" mkdir -m 700 "$others"
