# The godoc image and, with `--target all-in-one`, the image that runs every service.
ARG PYTHON_IMAGE=python:3.13-slim-bookworm
ARG GO_IMAGE=golang:1.26-bookworm

FROM ${GO_IMAGE} AS go

FROM ${PYTHON_IMAGE} AS build
ENV VIRTUAL_ENV=/app UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /build
COPY pyproject.toml constraints.txt ./
RUN pip install --no-cache-dir -c constraints.txt uv && uv venv /app
RUN uv pip install -c constraints.txt --group godoc
COPY . .
RUN uv pip install --no-deps .

FROM build AS build-all
RUN uv pip install -c constraints.txt -r pyproject.toml

FROM ${PYTHON_IMAGE} AS warm
COPY --from=go /usr/local/go /usr/local/go
COPY --from=build /app /app
ENV PATH=/app/bin:/usr/local/go/bin:$PATH XDG_CACHE_HOME=/cache HOME=/tmp
RUN install -d -o 10001 -g 10001 /cache
USER 10001:10001
RUN python -m refdesk.godoc.prepare
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
    CMD python -Sc "import http.client as h; c = h.HTTPConnection('127.0.0.1', $PORT); c.request('GET', '/healthz'); assert c.getresponse().status == 200"

FROM warm AS all-in-one
COPY --from=build-all /app /app
ENV PORT=8000
EXPOSE 8000
CMD ["refdesk", "serve", "--host", "0.0.0.0"]

FROM warm AS godoc
ENV PORT=8002
EXPOSE 8002
CMD ["refdesk", "serve", "godoc", "--host", "0.0.0.0"]
