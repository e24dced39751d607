#!/usr/bin/env bash
# Installs the two peers into the folder $1. mcp-searxng needs Node 22 or newer.
set -euo pipefail
.venv/bin/uv venv --quiet --clear --python .venv/bin/python "$1/python"
.venv/bin/uv pip install --quiet --compile-bytecode --python "$1/python" mcp-server-fetch==2026.10.24
npm install --silent --prefix "$1" mcp-searxng@2.4.0
