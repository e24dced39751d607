# A setting without a value comes from .env or your shell, if set there. See docs/settings.md.
name: refdesk

x-hardened: &hardened
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  pids_limit: 512

x-refdesk: &refdesk
  <<: *hardened
  init: true
  # Time for calls in progress to finish.
  stop_grace_period: 2m

# For a company's proxy and authority; see docs/operations.md. Docker's client adds its own proxy
# settings in lower case, and they apply where these are empty.
x-proxies: &proxies
  HTTP_PROXY: ${HTTP_PROXY-${http_proxy:-}}
  HTTPS_PROXY: ${HTTPS_PROXY-${https_proxy:-}}
  NO_PROXY: ${NO_PROXY-${no_proxy:-}}

x-trust: &trust
  SSL_CERT_FILE: ${REFDESK_CA_BUNDLE:+/run/secrets/ca-bundle}

x-gemini: &gemini
  GEMINI_API_KEY:
  GEMINI_MODEL:
  GOOGLE_API_KEY:
  GOOGLE_GEMINI_BASE_URL:
  GOOGLE_GENAI_USE_ENTERPRISE:
  GOOGLE_CLOUD_PROJECT:
  GOOGLE_CLOUD_LOCATION:

x-build: &build
  context: .
  args:
    [HTTP_PROXY, HTTPS_PROXY, NO_PROXY, http_proxy, https_proxy, no_proxy, REFDESK_CA_BUNDLE,
     HF_ENDPOINT, HF_HUB_DISABLE_XET, HF_HUB_ETAG_TIMEOUT]
  secrets: [ca-bundle]

services:
  gateway:
    <<: *refdesk
    build: { <<: *build, dockerfile: gateway/Dockerfile }
    ports: ["127.0.0.1:${REFDESK_PORT:-8000}:8000"]
    environment:
      SEARXNG_URL: http://searxng:8080
      REDIS_URL: redis://redis:6379
      EXTRACTOR_URL: http://extractor:8001
      GODOC_URL: http://godoc:8002
      PYDOC_URL: http://pydoc:8003
      LOG_LEVEL:
      MCP_TIMEOUT:
      BROWSER_TIMEOUT:
      CACHE_TTL_SECONDS:
      REFDESK_TOKEN:
      REFDESK_ALLOWED_HOSTS:
    depends_on:
      extractor: { condition: service_healthy }
      godoc: { condition: service_healthy }
      pydoc: { condition: service_healthy }
      redis: { condition: service_healthy }
      searxng: { condition: service_started }
    networks: [pages, go, python, search, cache]
    mem_limit: 1g

  extractor:
    <<: *refdesk
    build: { <<: *build, dockerfile: extractor/Dockerfile }
    environment:
      <<: [*proxies, *trust]
      BYPARR_URL: http://byparr:8191
      LOG_LEVEL:
      MAX_CONCURRENT_REQUESTS:
      MAX_REQUESTS_PER_HOST:
      MAX_BROWSER_REQUESTS:
      REFDESK_GITHUB_TOKEN:
      REFDESK_PRIVATE_HOSTS:
      REFDESK_USER_AGENT:
      REFDESK_WORKERS:
    secrets: [ca-bundle]
    networks: [pages, browser]
    mem_limit: 2g

  godoc:
    <<: *refdesk
    build: { <<: *build, dockerfile: services/godoc/Dockerfile }
    environment:
      <<: [*proxies, *trust, *gemini]
      LOG_LEVEL:
      REFDESK_GO_CACHE_MB:
      GOPROXY:
      GOSUMDB:
      GONOSUMDB:
    secrets: [ca-bundle]
    volumes: ["go-cache:/cache"]
    tmpfs: ["/tmp:size=512m,mode=1777"]
    networks: [go]
    mem_limit: 3g

  pydoc:
    <<: *refdesk
    build: { <<: *build, dockerfile: services/pydoc/Dockerfile }
    environment:
      <<: [*proxies, *trust, *gemini]
      LOG_LEVEL:
      REFDESK_PYTHON_CACHE_MB:
      PIP_INDEX_URL:
      PIP_EXTRA_INDEX_URL:
      UV_DEFAULT_INDEX:
      UV_INDEX:
      UV_INDEX_URL:
      UV_EXTRA_INDEX_URL:
    secrets: [ca-bundle]
    volumes: ["python-cache:/cache"]
    tmpfs: ["/tmp:size=512m,mode=1777"]
    networks: [python]
    mem_limit: 3g

  searxng:
    image: ${SEARXNG_IMAGE:-searxng/searxng:2026.11.13-8a53a6aa5}
    restart: unless-stopped
    security_opt: ["no-new-privileges:true"]
    environment:
      <<: [*proxies, *trust]
      # It signs only the links of a web interface that nobody can reach here.
      SEARXNG_SECRET: ${SEARXNG_SECRET:-only-the-gateway-reaches-this-instance}
      FORCE_OWNERSHIP: "false"
      # Searches at once; the image's default is 4.
      GRANIAN_BLOCKING_THREADS: "16"
      # The image binds to "::", which fails on a host without IPv6.
      GRANIAN_HOST: 0.0.0.0
    secrets: [ca-bundle]
    volumes: ["./searxng/settings.yml:/etc/searxng/settings.yml:ro"]
    healthcheck:
      # BusyBox's wget has no --no-proxy.
      test: [CMD-SHELL, "unset http_proxy; wget -qO /dev/null http://127.0.0.1:8080/healthz"]
      interval: 5s
      start_period: 60s
    networks: [search]
    mem_limit: 1g

  byparr:
    # Our build of Byparr, or BYPARR_IMAGE as it is.
    extends: { file: services/byparr/compose.yaml, service: "byparr${BYPARR_IMAGE:+-as-given}" }
    restart: unless-stopped
    security_opt: ["no-new-privileges:true"]
    environment:
      <<: *trust
      REQUESTS_CA_BUNDLE: ${REFDESK_CA_BUNDLE:+/run/secrets/ca-bundle}
      BROWSER_TIMEZONE: ${BYPARR_TIMEZONE:-UTC}
      BROWSER_LOCALE: en-US
      PROXY_SERVER: http://proxy:3128
      # The GeoIP download ignores PROXY_SERVER. Lower case wins, also over Docker's own settings.
      https_proxy: http://proxy:3128
      no_proxy: localhost
    secrets: [ca-bundle]
    healthcheck:
      # The image's own check launches a browser and loads google.com.
      test: [CMD, curl, --noproxy, "*", -fso, /dev/null, "http://127.0.0.1:8191/docs"]
      interval: 5s
      start_period: 60s
    depends_on: [proxy]
    networks: [browser]
    shm_size: 512mb
    mem_limit: 2g

  proxy:
    <<: *hardened
    build: { <<: *build, context: services/proxy }
    environment:
      <<: *proxies
      REFDESK_PRIVATE_HOSTS:
    tmpfs: ["/tmp:size=1m,mode=1777"]
    networks: [browser, outside]
    mem_limit: 256m

  redis:
    <<: *hardened
    image: redis:8-alpine
    user: redis
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru,
              --protected-mode, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    networks: [cache]
    mem_limit: 512m

# Each network joins only services that must talk. An internal one has no route out, so the
# browser reaches the web through the proxy or not at all.
networks:
  pages:
  go:
  python:
  search:
  outside:
  cache: { internal: true }
  browser: { internal: true }

volumes:
  go-cache:
  python-cache:

secrets:
  ca-bundle: { file: "${REFDESK_CA_BUNDLE:-./services/no-ca-bundle.pem}" }
