# shellcheck shell=bash
# Sourced by the scripts that run a class from the tests against the layout that "mvn package" has made.
set -euo pipefail

cd "$(dirname "$0")/.."
installed=${INSTALLED:-$PWD/app/target/symq}
jdk=$(dirname "$(readlink -f "$installed/lib/java")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The compiler and collector that a daemon has.
# shellcheck disable=SC2034 # For the scripts that source this.
quick_jit='-XX:+UseSerialGC -XX:TieredStopAtLevel=1'

# run_class MODULE CLASS JVM_OPTIONS ARGUMENT...: first compiles it, with what it uses of the module's tests.
run_class() {
  local sources=$1/src/test/java options
  read -ra options <<<"$3"
  "$jdk/javac" -J-XX:TieredStopAtLevel=1 -proc:none -cp "$installed/lib/*" -sourcepath "$sources" -d "$work/classes" \
    "$sources/${2//.//}.java"
  "$jdk/java" "${options[@]}" --enable-native-access=ALL-UNNAMED -cp "$work/classes:$installed/lib/*" "$2" "${@:4}"
}
