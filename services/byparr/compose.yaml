# The main compose.yaml takes one of these, depending on whether BYPARR_IMAGE is set.
services:
  byparr:
    build: .
  byparr-as-given:
    image: ${BYPARR_IMAGE:-}
