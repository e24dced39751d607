# Over the other two files: a company's proxy, on a host without IPv6.
x-no-ipv6: &no-ipv6
  security_opt: ["seccomp=tests/stack/no-ipv6.json"]

services:
  gateway: *no-ipv6
  extractor: *no-ipv6
  godoc: *no-ipv6
  pydoc: *no-ipv6
  byparr: *no-ipv6
  proxy: *no-ipv6
  redis: *no-ipv6
  searxng:
    <<: *no-ipv6
    # SearXNG's image binds to GRANIAN_HOST, and its libcurl reads SSL_CERT_FILE.
    command:
      - sh
      - -c
      - >-
        REQUESTS_CA_BUNDLE=$$SSL_CERT_FILE exec python -m tests.support.searx
        "$${GRANIAN_HOST:-::}" 8080 https://engine.example/engine
  company-proxy:
    image: localhost/refdesk-test/stand-ins
    init: true
    command: [python, -m, tests.stack.company_proxy]
    volumes: ["${CERTIFICATES}:/certificates:ro"]
    networks: [pages, go, python, search, outside]
