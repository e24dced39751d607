#!/usr/bin/env bash
# Builds the images that the stack tests run: all of them, or those named as arguments.
#
#   BUILD         takes a tag and then `docker build`'s arguments; default: docker build -t
#   PYTHON_IMAGE, GO_IMAGE, DEBIAN_IMAGE    base images to use in place of the public ones
#   REFDESK_CA_BUNDLE                       the authorities to trust while building
#   HF_ENDPOINT and the like                how to reach the embedding model's hub
set -euo pipefail
cd "$(dirname "$0")/../.."

wanted=" $* "
options=()
for name in PYTHON_IMAGE GO_IMAGE DEBIAN_IMAGE REFDESK_CA_BUNDLE \
  HF_ENDPOINT HF_HUB_DISABLE_XET HF_HUB_ETAG_TIMEOUT; do
  [ -z "${!name:-}" ] || options+=(--build-arg "$name=${!name}")
done
[ -z "${REFDESK_CA_BUNDLE:-}" ] || options+=(--secret "id=ca-bundle,src=$REFDESK_CA_BUNDLE")

build() {
  [[ $wanted == "  " || $wanted == *" $1 "* ]] || return 0
  ${BUILD:-docker build -t} "localhost/refdesk-test/$1" "${options[@]}" "${@:2}"
}

build stand-ins -f tests/stack/Dockerfile tests
build byparr --build-arg BYPARR_BASE=localhost/refdesk-test/stand-ins services/byparr
build proxy services/proxy
build gateway -f gateway/Dockerfile .
build extractor -f extractor/Dockerfile .
build godoc -f services/godoc/Dockerfile .
build pydoc -f services/pydoc/Dockerfile .
build all-in-one -f services/godoc/Dockerfile --target all-in-one .
