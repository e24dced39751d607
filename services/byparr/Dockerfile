# Byparr with the changes that README.md describes. They are written for this release.
ARG BYPARR_BASE=ghcr.io/thephaseless/byparr:3.0.4

FROM ${BYPARR_BASE}
USER root
COPY --chmod=644 patch.py start.py /opt/
RUN /app/.venv/bin/python /opt/patch.py /app/src \
    && test -f /app/main.py \
    && install -d -o 1000 /etc/firefox/policies
USER 1000
# Either of these as "auto" makes a launch download a GeoIP database.
ENV BROWSER_TIMEZONE=UTC BROWSER_LOCALE=en-US
ENTRYPOINT ["/app/.venv/bin/python", "/opt/start.py"]
CMD []
