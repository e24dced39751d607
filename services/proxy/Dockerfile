ARG DEBIAN_IMAGE=debian:bookworm-slim

FROM ${DEBIAN_IMAGE}
# apt reads only the lower-case name.
RUN export http_proxy="${http_proxy:-${HTTP_PROXY:-}}" \
    && apt-get update \
    && apt-get install -y --no-install-recommends squid \
    && rm -rf /var/lib/apt/lists/*
COPY squid.conf /etc/squid/squid.conf
COPY start.sh /usr/local/bin/start.sh
USER 10001:10001
EXPOSE 3128
HEALTHCHECK --interval=5s --timeout=5s --start-period=30s CMD bash -c '</dev/tcp/127.0.0.1/3128'
CMD ["bash", "/usr/local/bin/start.sh"]
