# What the launchers of a checkout and of a release share. Honours JAVA_HOME, JAVA_OPTS, PUMPHOUSE_CLASSPATH and TMPDIR.
# shellcheck shell=sh

fail() {
  echo "pumphouse: $1" >&2
  exit 1
}

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") ||
  fail "Java 17 or later is needed: install it, or set JAVA_HOME"

# Java takes the encoding of file names and arguments, and the language of system errors, from the locale.
if [ -d /proc/self ]; then export LC_ALL=C.UTF-8; fi

# A run needs the AWS SDK only to call a Lambda, and the server's jars would delay every other run.
may_call_lambda() {
  for word; do
    case $word in
      --lambda*) return 0 ;;
      *.[sS][qQ][lL]) ! grep -qis preprocess "$word" || return 0 ;;
      *) [ ! -d "$word" ] || ! grep -qis preprocess "$word"/*.[sS][qQ][lL] || return 0 ;;
    esac
  done
  return 1
}

# Takes the folder that holds the examples, the folder of the jars, and then the command's arguments.
launch() {
  home=$1
  lib=$2
  shift 2

  # A run wants throughput. A server wants short pauses, and a heap and native arenas that do not grow with its age.
  collector=-XX:+UseParallelGC
  classes="$lib/*"
  case ${1:-} in
    serve | demo)
      collector='-XX:+UseG1GC -XX:MaxGCPauseMillis=10 -XX:MaxNewSize=256m -XX:G1PeriodicGCInterval=300000'
      classes="$classes:$lib/server/*"
      export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}"
      ;;
    run | check) if may_call_lambda "$@"; then classes="$classes:$lib/server/*"; fi ;;
    flink) classes="$classes:$lib/server/*" ;;
  esac
  # Java refuses to start with two collectors.
  case "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in
    *-XX:+Use*GC*) collector= ;;
  esac
  terminals=
  if [ -t 1 ]; then terminals=out; fi
  if [ -t 0 ]; then terminals=$terminals,in; fi
  if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ]; then terminals=$terminals,err; fi

  set -f
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words.
  set -- ${JAVA_OPTS:-} -cp "$classes${PUMPHOUSE_CLASSPATH:+:$PUMPHOUSE_CLASSPATH}" pumphouse.cli.Main "$@"
  # Naming an archive of classes that is not there would turn off Java's own.
  if [ -f "$lib/classes.jsa" ]; then set -- "-XX:SharedArchiveFile=$lib/classes.jsa" "$@"; fi
  # shellcheck disable=SC2086 # So is the collector.
  exec "$java" $collector -XX:InitialRAMPercentage=3 -XX:-UsePerfData -Xshare:auto -Xlog:disable \
    --enable-native-access=ALL-UNNAMED "-Djava.io.tmpdir=${TMPDIR:-/tmp}" "-Dpumphouse.home=$home" \
    "-Dpumphouse.terminals=$terminals" "$@"
}
