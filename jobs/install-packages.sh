#!/bin/bash
# Usage: install-packages.sh GROUP...
# Installs what is missing from those groups of packages.txt, as root or through sudo.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "This system has no apt-get; assuming that what jobs/packages.txt lists is installed." >&2
  exit 0
fi

missing=()
while read -r group package; do
  [[ -n $group && " $* " == *" $group "* ]] || continue
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done <"$(dirname "$0")/packages.txt"
((${#missing[@]} > 0)) || exit 0

as_root=(env "PATH=$PATH:/usr/sbin:/sbin" DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Installing packages needs root or sudo. Ask for: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo "${as_root[@]}")
fi
apt=("${as_root[@]}" apt-get -o DPkg::Lock::Timeout=300)
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"

# Debian starts a package's service, now and at each boot. The tests start private ones instead.
for package in "${missing[@]}"; do
  [[ -x /etc/init.d/$package ]] || continue
  "${as_root[@]}" invoke-rc.d "$package" stop
  "${as_root[@]}" update-rc.d "$package" disable
done
