# Sourced by the scripts that build and check packages.

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || { echo "$output" >&2 && fail "failed: $*"; }
}

# SOURCE BUILD [CMAKE_ARGUMENTS...]
build_and_test() {
  quietly cmake -S "$1" -B "$2" "${@:3}"
  quietly cmake --build "$2"
  quietly ctest --test-dir "$2" --output-on-failure --no-tests=error --timeout 300
}

# PREFIX DEPENDENCY... A package carries our licence, and a notice for each dependency.
check_notices() {
  local folder=$1/share/doc/fairshot name
  grep -q 'the Fairshot authors' "$folder/LICENSE" || fail "$1 lacks the licence"
  for name in "${@:2}"; do
    grep -qiE 'permission|redistribution' "$folder/notices/$name.txt" || fail "$1 lacks the licence of $name"
  done
}

export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
