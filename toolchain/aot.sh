# shellcheck shell=bash
# Sourced by the launcher. Keeps the JVM's ahead-of-time cache, which holds the command line's
# classes ready loaded and linked. The JVM ignores a cache that does not fit its jar or its version.
# It does not notice damage or another CPU, and some options make it refuse to start with one.

# Machine code in the cache would crash a CPU with fewer features, as in a shared home or an image.
NO_MACHINE_CODE=(-XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:-AOTStubCaching)

# Succeeds for JDK 25 with no options of the user's but heap sizes and sparsetune's properties.
# Other options may choose their own class sharing, also from a file, and a later JDK may cache
# other machine code.
aot_cache_is_safe() {
  local options="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-} "
  local harmless='^[[:space:]]*((-Xm[sx][0-9]+[[:alpha:]]?|-Dsparsetune[.][^[:space:]]*)[[:space:]]+)*$'
  [[ $options =~ $harmless ]] && grep -q '^JAVA_VERSION="25[."]' "$JAVA_HOME/release"
}

# Writes the cache of a jar, and its checksum. Each appears whole or not at all, so launches may
# race. A failure leaves an empty cache, which saves trying again at each launch.
make_aot_cache() {
  local jar=$1 cache=$2 folder
  folder=$(mktemp -d "$cache.XXXXXX" 2>/dev/null) || return 0
  echo "sparsetune: preparing a quicker start" >&2
  # Profiles of tiny inputs would mislead the JIT compiler on large ones.
  env -u JAVA_TOOL_OPTIONS -u JDK_JAVA_OPTIONS -u _JAVA_OPTIONS "$JAVA_HOME/bin/java" \
    -XX:AOTCacheOutput="$folder/cache" --enable-native-access=ALL-UNNAMED \
    "${NO_MACHINE_CODE[@]}" -XX:-AOTRecordTraining \
    -cp "$jar" org.sparsetune.cli.Rehearsal "$folder" </dev/null &>/dev/null || : >"$folder/cache"
  { cksum <"$folder/cache" >"$folder/sum" && mv -f "$folder/cache" "$cache" &&
    mv -f "$folder/sum" "$cache.sum"; } 2>/dev/null || true
  rm -rf "$folder"
}

aot_cache_is_sound() {
  local jar=$1 cache=$2
  [[ $cache -nt $jar && $cache -nt $JAVA_HOME/release && -r $cache && -r $cache.sum &&
    $(cksum <"$cache") == "$(<"$cache.sum")" ]]
}

# Sets AOT_OPTIONS to what makes the JVM use the cache of a jar, and makes that if it is stale or
# damaged.
# shellcheck disable=SC2034 # the launcher reads it
use_aot_cache() {
  local jar=$1 cache=${1%.jar}${JAVA_HOME//[^[:alnum:].]/-}.aot
  AOT_OPTIONS=()
  aot_cache_is_safe || return 0
  if ! aot_cache_is_sound "$jar" "$cache"; then
    make_aot_cache "$jar" "$cache"
    aot_cache_is_sound "$jar" "$cache" || return 0
  fi
  if [[ -s $cache ]]; then
    AOT_OPTIONS=(-XX:AOTCache="$cache" "${NO_MACHINE_CODE[@]}" --enable-native-access=ALL-UNNAMED
      '-Xlog:aot*=off,cds*=off')
  fi
}
