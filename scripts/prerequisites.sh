# Sourced by the other scripts.

# Takes pairs of PROGRAM:DEBIAN_PACKAGE, and exits, naming all that are missing, unless each program is on PATH.
require_programs() {
  local pair programs='' packages=''
  for pair in "$@"; do
    command -v "${pair%:*}" >/dev/null && continue
    programs+=" ${pair%:*}"
    packages+=" ${pair#*:}"
  done
  [ -z "$programs" ] && return
  echo "Missing:$programs" >&2
  echo "On Debian or Ubuntu: sudo apt-get install$packages. Elsewhere, use your system's package manager." >&2
  exit 1
}
