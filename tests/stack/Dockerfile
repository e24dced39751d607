# Stands in for every public image, and serves the sites that the tests read.
ARG PYTHON_IMAGE=python:3.13-slim-bookworm

FROM ${PYTHON_IMAGE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium curl redis-server searx wget \
    && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir playwright==1.66.1
ENV PYTHONPATH=/stand-ins
COPY support /stand-ins/tests/support
COPY stack/site.py /stand-ins/tests/stack/site.py
