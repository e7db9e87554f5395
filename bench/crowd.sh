# shellcheck shell=bash
# Sourced by the scripts that run a class of symq.app.crowd against the layout that "mvn package" has made.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
lib=$checkout/app/target/symq/lib
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# crowd CLASS ARGUMENT...
crowd() {
  local jdk
  jdk=$(dirname "$(readlink -f "$lib/java")")
  "$jdk/javac" -J-XX:TieredStopAtLevel=1 -proc:none -cp "$lib/*" -sourcepath "$checkout/app/src/test/java" -d "$work" \
    "$checkout/app/src/test/java/symq/app/crowd/$1.java"
  # The compiler and collector that a daemon has.
  "$jdk/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms512m --enable-native-access=ALL-UNNAMED -cp "$work:$lib/*" \
    "symq.app.crowd.$1" "${@:2}"
}
