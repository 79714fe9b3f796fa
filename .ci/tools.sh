# For the other scripts here to source.

# install_if_missing COMMAND [OPTION...] PACKAGE...: install Debian's packages, unless the command is on PATH.
install_if_missing() {
  local command=$1 as_root=
  shift
  if command -v "$command" >/dev/null; then
    return
  fi
  if [ "$(id -u)" != 0 ]; then
    as_root=sudo
  fi
  $as_root timeout 300 apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive timeout 1200 apt-get install -y -qq "$@" >/dev/null
}

# require_micromamba WHAT: stop unless micromamba is there to fetch it.
require_micromamba() {
  if ! command -v micromamba >/dev/null; then
    echo "$1 is fetched with micromamba, which is not on PATH." >&2
    echo "It is one file: see \"Micromamba Installation\" in the mamba manual. Put it on PATH, and run this again." >&2
    exit 1
  fi
}
