# shellcheck shell=bash
# install_missing PACKAGE...: installs those of these Debian packages that are not there, and starts none of their daemons.
install_missing() (
  local missing=() package policy
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || exit 0
  # Two at once would each take the other's hook for the machine's own, and leave it in place.
  exec 9</usr/sbin
  flock 9
  # Exit status 101 from this hook stops apt from starting daemons.
  policy=/usr/sbin/policy-rc.d
  [[ ! -e $policy ]] || mv "$policy" "$policy.$$"
  trap 'rm -f "$policy"; [[ ! -e $policy.$$ ]] || mv "$policy.$$" "$policy"' EXIT
  printf '#!/bin/sh\nexit 101\n' >"$policy"
  chmod +x "$policy"
  echo 'gridengine-common shared/gridengineconfig boolean false' | debconf-set-selections
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
)
