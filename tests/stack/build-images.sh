#!/usr/bin/env bash
# Builds the images that the stack tests run.
#
#   BUILD         takes a tag and then `docker build`'s arguments; default: docker build -t
#   PYTHON_IMAGE, GO_IMAGE, DEBIAN_IMAGE    base images to use in place of the public ones
set -euo pipefail
cd "$(dirname "$0")/../.."

bases=()
for name in PYTHON_IMAGE GO_IMAGE DEBIAN_IMAGE; do
  [ -z "${!name:-}" ] || bases+=(--build-arg "$name=${!name}")
done

build() {
  ${BUILD:-docker build -t} "localhost/refdesk-test/$1" "${bases[@]}" "${@:2}"
}

build stand-ins -f tests/stack/Dockerfile tests
build proxy services/proxy
build gateway -f gateway/Dockerfile .
build extractor -f extractor/Dockerfile .
build godoc -f services/godoc/Dockerfile .
build all-in-one -f services/godoc/Dockerfile --target all-in-one .
