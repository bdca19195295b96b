#!/bin/bash
# Installs what the build needs, and makes the Debian package build/residua_VERSION_ARCHITECTURE.deb.
set -euo pipefail
cd "$(dirname "$0")/.."

jobs/install-packages.sh build package
jobs/build.sh package
