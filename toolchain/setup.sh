# shellcheck shell=bash
# Sourced by the scripts that users run. Finds the tools, and installs missing ones where it may.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/sparsetune
JDK_FOLDER=$CACHE/jdk25

fail() {
  echo "sparsetune: $*" >&2
  exit 2
}

# Each argument is COMMAND_OR_FILE=DEBIAN_PACKAGE.
need() {
  local pair missing=()
  for pair in "$@"; do
    command -v "${pair%%=*}" >/dev/null || [[ ${pair%%=*} == /* && -e ${pair%%=*} ]] ||
      missing+=("${pair#*=}")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)) || ! command -v apt-get >/dev/null; then
    fail "tools are missing. On Debian or Ubuntu run: sudo apt-get install ${missing[*]}"
  fi
  echo "sparsetune: installing ${missing[*]}" >&2
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

find_jdk() {
  local home version on_path
  on_path=$(dirname "$(dirname "$(realpath "$(command -v javac || echo /)")")")
  for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* "$HOME"/.sdkman/candidates/java/* \
    "$HOME"/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home "$JDK_FOLDER/lib/jvm"; do
    [[ -x $home/bin/javac && -f $home/release ]] || continue
    version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
    if ((${version:-0} >= 25)); then
      export JAVA_HOME=$home
      return 0
    fi
  done
  return 1
}

use_jdk() {
  find_jdk && return 0
  if command -v micromamba >/dev/null; then
    echo "sparsetune: installing JDK 25 in $JDK_FOLDER" >&2
    micromamba create -y -q -p "$JDK_FOLDER" -c conda-forge openjdk=25 >&2
  fi
  find_jdk || fail "JDK 25 is needed. Install it (sudo apt-get install openjdk-25-jdk-headless," \
    "or from https://adoptium.net) and, if it is not under /usr/lib/jvm, set JAVA_HOME."
}

# Sets RELEASE_CC to conda-forge's GCC for a CPU, which links against glibc 2.17.
use_release_compiler() {
  local packages=(gcc_impl_linux-64=14 sysroot_linux-64=2.17)
  [[ $1 == x86_64 ]] || packages=(gcc_impl_linux-aarch64=15 sysroot_linux-aarch64=2.17)
  RELEASE_CC=$CACHE/gcc-$1/bin/$1-conda-linux-gnu-gcc
  [[ ! -x $RELEASE_CC ]] || return 0
  command -v micromamba >/dev/null || fail "a release needs micromamba, to install its compilers"
  echo "sparsetune: installing ${packages[*]} in $CACHE" >&2
  micromamba create -y -q -p "$CACHE/gcc-$1" -c conda-forge "${packages[@]}" >&2
  # Its default flags would write this folder into the library's run path.
  sed -i 's/%{!static:-rpath [^}]*}//' "$("$RELEASE_CC" -print-file-name=specs)"
}

# A build is too short to repay the optimising JIT compiler, which doubles its processor time.
maven() {
  need mvn=maven cmake=cmake make=make "${CC:-cc}=build-essential"
  (cd "$ROOT" && MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m \
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow ${MAVEN_OPTS:-}" mvn -B -ntp "$@")
}

# Builds a module's jar if any source has changed since the last time.
build_if_stale() {
  local module=$1 jar=$2 log
  local stamp=$jar.stamp
  if [[ -f $jar && -f $stamp && -z $(cd "$ROOT" && find pom.xml CMakeLists.txt native java "$module" \
    -name target -prune -o \( -type f -o -path '*/src/*' \) -newer "$stamp" -print -quit) ]]; then
    return 0
  fi
  echo "sparsetune: building" >&2
  need mvn=maven cmake=cmake make=make "${CC:-cc}=build-essential"
  mkdir -p "$(dirname "$jar")"
  touch "$stamp.new"
  log=$(maven -q -Dmaven.test.skip -pl "$module" -am package 2>&1) || {
    echo "$log" >&2
    fail "the build failed"
  }
  mv "$stamp.new" "$stamp"
}

# Builds a module that needs Spark, and runs it. Takes the module, its jar's name and its main class.
run_with_spark() {
  local target=$ROOT/$1/target options
  build_if_stale "$1" "$target/$2.jar"
  read -ra options <<<"${JAVA_OPTS:-}"
  exec "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED -XX:MaxRAMPercentage=40 \
    --sun-misc-unsafe-memory-access=allow --add-opens=java.base/{java.nio,sun.nio.ch,java.lang.invoke,java.util}=ALL-UNNAMED \
    -Dlog4j2.configurationFile="$ROOT/toolchain/spark-log.properties" "${options[@]}" \
    -cp "$target/$2.jar:$(cat "$target/spark.classpath")" "${@:3}"
}
