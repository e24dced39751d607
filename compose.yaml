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

services:
  gateway:
    <<: *refdesk
    build: { context: ., dockerfile: gateway/Dockerfile }
    ports: ["127.0.0.1:${REFDESK_PORT:-8000}:8000"]
    environment:
      SEARXNG_URL: http://searxng:8080
      REDIS_URL: redis://redis:6379
      EXTRACTOR_URL: http://extractor:8001
      GODOC_URL: http://godoc:8002
      LOG_LEVEL:
      MCP_TIMEOUT:
      BROWSER_TIMEOUT:
      CACHE_TTL_SECONDS:
      REFDESK_TOKEN:
      REFDESK_ALLOWED_HOSTS:
    depends_on:
      extractor: { condition: service_healthy }
      godoc: { condition: service_healthy }
      redis: { condition: service_healthy }
      searxng: { condition: service_started }
    networks: [pages, go, search, cache]
    mem_limit: 1g

  extractor:
    <<: *refdesk
    build: { context: ., dockerfile: extractor/Dockerfile }
    environment:
      BYPARR_URL: http://byparr:8191
      LOG_LEVEL:
      MAX_CONCURRENT_REQUESTS:
      MAX_BROWSER_REQUESTS:
      REFDESK_PRIVATE_HOSTS:
      REFDESK_WORKERS:
    networks: [pages, browser]
    mem_limit: 2g

  godoc:
    <<: *refdesk
    build: { context: ., dockerfile: services/godoc/Dockerfile }
    environment:
      LOG_LEVEL:
      REFDESK_GO_CACHE_MB:
      GOPROXY:
      GOSUMDB:
      GONOSUMDB:
      GEMINI_API_KEY:
      GEMINI_MODEL:
      GOOGLE_API_KEY:
      GOOGLE_GEMINI_BASE_URL:
      GOOGLE_GENAI_USE_ENTERPRISE:
      GOOGLE_CLOUD_PROJECT:
      GOOGLE_CLOUD_LOCATION:
    volumes: ["go-cache:/cache"]
    tmpfs: ["/tmp:size=512m,mode=1777"]
    networks: [go]
    mem_limit: 3g

  searxng:
    image: ${SEARXNG_IMAGE:-searxng/searxng:2026.11.13-8a53a6aa5}
    restart: unless-stopped
    security_opt: ["no-new-privileges:true"]
    environment:
      # It signs only the links of a web interface that nobody can reach here.
      SEARXNG_SECRET: ${SEARXNG_SECRET:-only-the-gateway-reaches-this-instance}
      FORCE_OWNERSHIP: "false"
      # Searches at once; the image's default is 4.
      GRANIAN_BLOCKING_THREADS: "16"
    volumes: ["./searxng/settings.yml:/etc/searxng/settings.yml:ro"]
    healthcheck:
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 5s
      start_period: 60s
    networks: [search]
    mem_limit: 1g

  byparr:
    image: ${BYPARR_IMAGE:-ghcr.io/thephaseless/byparr:3.0.4}
    restart: unless-stopped
    security_opt: ["no-new-privileges:true"]
    environment:
      PROXY_SERVER: http://proxy:3128
    healthcheck:
      # The image's own check launches a browser and loads google.com.
      test: [CMD, curl, -fso, /dev/null, "http://127.0.0.1:8191/docs"]
      interval: 5s
      start_period: 60s
    depends_on: [proxy]
    networks: [browser]
    shm_size: 512mb
    mem_limit: 2g

  proxy:
    <<: *hardened
    build: services/proxy
    environment:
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
  search:
  outside:
  cache: { internal: true }
  browser: { internal: true }

volumes:
  go-cache:
