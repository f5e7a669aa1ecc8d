#!/bin/sh
# Builds the sandbox's page and plays it in headless Chromium. CHROMIUM may name the browser.
set -eu
cd "$(dirname "$0")/../.."
# shellcheck source=examples/setup.sh
. examples/setup.sh

install_missing emcc:emscripten node:nodejs "${CHROMIUM:-chromium}:chromium"
examples/web.sh
node tests/web/test_page.mjs build/web/index.html
