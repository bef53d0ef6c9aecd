# Shared by the scripts, which source it from the repository's root.

if ! command -v node >/dev/null; then
  echo "Halocline needs Node 20.19 or later, and there is no node on the PATH." >&2
  exit 1
fi

pnpm_version=$(node -p 'require("./package.json").packageManager.split("@")[1]')
export PATH="$PWD/.tools/pnpm/node_modules/.bin:$PATH"
export TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1

say() { printf 'setup: %s\n' "$*" >&2; }

has_library() { grep -qF "$1" <(PATH="$PATH:/sbin" ldconfig -p); }

has_opencl_driver() {
  [ -n "${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-}" ] || compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null
}

# install_packages PURPOSE PACKAGE...: with apt where we have the right to, and else says how.
install_packages() {
  local purpose=$1 as_root=()
  shift
  [ $# -gt 0 ] || return 0
  if ! command -v apt-get >/dev/null; then
    say "Missing $purpose: $* (Debian's names). Install your system's equivalents, then run this again."
    return 1
  fi
  if [ "$(id -u)" != 0 ]; then
    as_root=(sudo -n)
    if ! sudo -n true 2>/dev/null; then
      say "Packages are missing $purpose. Install them, then run this again:"
      printf '\n    sudo apt-get update && sudo apt-get install --no-install-recommends %s\n\n' "$*" >&2
      return 1
    fi
  fi
  say "Installing, $purpose: $*"
  ${as_root[@]+"${as_root[@]}"} apt-get update -qq >&2
  ${as_root[@]+"${as_root[@]}"} env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}
