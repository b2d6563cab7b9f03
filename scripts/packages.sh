# shellcheck shell=bash
# Sourced by the other scripts. On Debian and Ubuntu it installs missing system packages; elsewhere it does nothing.

# A C++ compiler, a Vulkan driver that needs no GPU, and the libraries that winit loads on X11.
# shellcheck disable=SC2034
RUN_PACKAGES=(g++ libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)

install_missing() {
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing system packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

require_cargo() {
  command -v cargo >/dev/null && return 0
  echo "Rust 1.95 or later is needed; https://rustup.rs installs it." >&2
  exit 2
}
