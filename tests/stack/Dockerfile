# Stands in for every public image, and serves the sites that the tests read.
ARG PYTHON_IMAGE=python:3.13-slim-bookworm

FROM ${PYTHON_IMAGE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium curl redis-server searx wget \
    && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir packaging playwright==1.66.1 pytest
ENV PYTHONPATH=/stand-ins
COPY support /stand-ins/tests/support
COPY stack/site.py stack/company_proxy.py /stand-ins/tests/stack/
# Laid out as Byparr's image is, so that services/byparr can be built on it.
COPY support/byparr.py /app/src/
RUN mkdir -p /app/.venv/bin && ln -s "$(command -v python)" /app/.venv/bin/ \
    && echo 'import runpy; runpy.run_module("src.byparr", run_name="__main__")' >/app/main.py
CMD ["/app/.venv/bin/python", "/app/main.py"]
