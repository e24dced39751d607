# The godoc image and, with `--target all-in-one`, the image that runs every service.
ARG PYTHON_IMAGE=python:3.13-slim-bookworm
ARG GO_IMAGE=golang:1.27-bookworm

FROM ${GO_IMAGE} AS go

FROM ${PYTHON_IMAGE} AS dependencies
# Behind a proxy that opens TLS, downloads need its authority. The ARG makes a change rebuild this.
ARG REFDESK_CA_BUNDLE
ENV SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt PIP_CERT=/etc/ssl/certs/ca-certificates.crt
RUN --mount=type=secret,id=ca-bundle \
    [ ! -s /run/secrets/ca-bundle ] || cat /run/secrets/ca-bundle >"$SSL_CERT_FILE"
ENV VIRTUAL_ENV=/app UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /build
COPY pyproject.toml constraints.txt ./
RUN pip install --no-cache-dir -c constraints.txt uv && uv venv /app
RUN uv pip install -c constraints.txt --group godoc

# This takes minutes, so it is given only the source that it needs.
FROM dependencies AS warm
COPY --from=go /usr/local/go /usr/local/go
COPY src/refdesk/common refdesk/common
COPY src/refdesk/text refdesk/text
COPY src/refdesk/apis refdesk/apis
COPY src/refdesk/godoc refdesk/godoc
RUN PATH=/usr/local/go/bin:$PATH XDG_CACHE_HOME=/cache /app/bin/python -m refdesk.godoc.prepare

FROM dependencies AS build
COPY . .
RUN uv pip install --no-deps .

FROM build AS build-all
# The image has no browser, so it needs no driver for one.
RUN echo playwright >excluded.txt \
    && uv pip install -c constraints.txt --excludes excluded.txt -r pyproject.toml \
        --extra python --extra semantic
# An image that could not reach the model's hub ranks by words, and `refdesk doctor` says so.
ARG HF_ENDPOINT HF_HUB_DISABLE_XET HF_HUB_ETAG_TIMEOUT
RUN REFDESK_MODEL_DIR=/app/model PYDOC_URL=http://localhost /app/bin/refdesk prepare || true

FROM ${PYTHON_IMAGE} AS runtime
COPY --from=go /usr/local/go /usr/local/go
RUN install -d -o 10001 -g 10001 /cache
COPY --from=warm --chown=10001:10001 /cache /cache
ENV PATH=/app/bin:/usr/local/go/bin:$PATH XDG_CACHE_HOME=/cache HOME=/tmp
USER 10001:10001
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
    CMD python -Sc "import http.client as h; c = h.HTTPConnection('127.0.0.1', $PORT); c.request('GET', '/healthz'); assert c.getresponse().status == 200"

FROM runtime AS all-in-one
COPY --from=build-all /app /app
ENV PORT=8000 REFDESK_MODEL_DIR=/app/model
EXPOSE 8000
CMD ["refdesk", "serve", "--host", "0.0.0.0"]

FROM runtime AS godoc
COPY --from=build /app /app
ENV PORT=8002
EXPOSE 8002
CMD ["refdesk", "serve", "godoc", "--host", "0.0.0.0"]
