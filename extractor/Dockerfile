ARG PYTHON_IMAGE=python:3.13-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
# Behind a proxy that opens TLS, downloads need its authority. The ARG makes a change rebuild this.
ARG REFDESK_CA_BUNDLE
ENV SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt PIP_CERT=/etc/ssl/certs/ca-certificates.crt
RUN --mount=type=secret,id=ca-bundle \
    [ ! -s /run/secrets/ca-bundle ] || cat /run/secrets/ca-bundle >"$SSL_CERT_FILE"
# apt reads only the lower-case name. Only a Python from Debian comes without its headers.
RUN export http_proxy="${http_proxy:-${HTTP_PROXY:-}}" \
    && apt-get update \
    && apt-get install -y --no-install-recommends gcc libc6-dev \
        $([ -x /usr/local/bin/python ] || echo python3-dev)
ENV VIRTUAL_ENV=/app UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /build
COPY pyproject.toml constraints.txt ./
RUN pip install --no-cache-dir -c constraints.txt uv && uv venv /app
RUN uv pip install -c constraints.txt --group extractor
COPY . .
RUN HATCH_BUILD_HOOK_ENABLE_MYPYC=1 uv pip install -b constraints.txt --no-deps .

FROM ${PYTHON_IMAGE}
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH PORT=8001
USER 10001:10001
EXPOSE 8001
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
    CMD python -Sc "import http.client as h; c = h.HTTPConnection('127.0.0.1', $PORT); c.request('GET', '/healthz'); assert c.getresponse().status == 200"
CMD ["refdesk", "serve", "extractor", "--host", "0.0.0.0"]
