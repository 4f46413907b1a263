# shellcheck shell=bash
# Sourced by the launcher. Keeps the JVM's ahead-of-time cache, which holds the command line's
# classes ready loaded and linked. The JVM itself ignores a cache that does not fit its jar, its
# version or its options, so nothing here can do more harm than a slower start.

# Writes the cache of a jar. It appears whole or not at all, so launches may race. A failure leaves
# an empty file, which saves trying again at each launch.
make_aot_cache() {
  local jar=$1 cache=$2 folder
  folder=$(mktemp -d "$cache.XXXXXX" 2>/dev/null) || return 0
  echo "sparsetune: preparing a quicker start" >&2
  # Profiles of tiny inputs would mislead the JIT compiler on large ones.
  "$JAVA_HOME/bin/java" -XX:AOTCacheOutput="$folder/cache" --enable-native-access=ALL-UNNAMED \
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining \
    -cp "$jar" org.sparsetune.cli.Rehearsal "$folder" </dev/null &>/dev/null || : >"$folder/cache"
  mv -f "$folder/cache" "$cache" 2>/dev/null || true
  rm -rf "$folder"
}

# Sets AOT_OPTIONS to what makes the JVM use the cache of a jar, and makes that if it is stale.
# shellcheck disable=SC2034 # the launcher reads it
use_aot_cache() {
  local jar=$1 cache=${1%.jar}${JAVA_HOME//[^[:alnum:].]/-}.aot
  AOT_OPTIONS=()
  # The JVM refuses to start with a cache and also the user's own choice of shared classes.
  [[ ! "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" =~ Xshare|Shared|AOT ]] || return 0
  [[ $cache -nt $jar && $cache -nt $JAVA_HOME/release ]] || make_aot_cache "$jar" "$cache"
  if [[ -s $cache && $cache -nt $jar ]]; then
    AOT_OPTIONS=(-XX:AOTCache="$cache" --enable-native-access=ALL-UNNAMED '-Xlog:aot*=off,cds*=off')
  fi
}
