# Over compose.yaml: the images of build-images.sh, stand-ins for the public ones, and two sites.
x-stand-in: &stand-in
  image: localhost/refdesk-test/stand-ins
  init: true

x-site: &site
  <<: *stand-in
  command: [python, -m, tests.stack.site]
  networks: [pages, search, outside]

# With no route out, a name that Docker does not know is slow to fail.
x-quick-dns: &quick-dns
  dns_opt: ["timeout:1", "attempts:2"]

services:
  gateway: { image: localhost/refdesk-test/gateway }
  extractor: { <<: *quick-dns, image: localhost/refdesk-test/extractor }
  godoc: { image: localhost/refdesk-test/godoc }
  pydoc: { image: localhost/refdesk-test/pydoc }
  proxy: { image: localhost/refdesk-test/proxy }
  redis: *stand-in
  searxng:
    <<: *stand-in
    command: [python, -m, tests.support.searx, 0.0.0.0, "8080", "http://site:8000/engine"]
  byparr:
    <<: *quick-dns
    image: ${BYPARR_IMAGE:-localhost/refdesk-test/byparr}
    init: true
  gemini:
    <<: *stand-in
    command: [python, -m, tests.support.gemini, "8000", 0.0.0.0]
    networks: [go, python]
  # REFDESK_PRIVATE_HOSTS names `site`. Nothing may ever reach `forbidden`.
  site: { <<: *site, networks: [pages, python, search, outside] }
  forbidden: *site
