"""What `/metrics` reports."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from refdesk.common.pages import ExtractorStatus

_LATENCY_BUCKETS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    def __init__(self) -> None:
        registry = self.registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._calls = Counter(
            "refdesk_calls", "Tool calls.", ["tool", "outcome"], registry=registry
        )
        self._call_seconds = Histogram(
            "refdesk_call_seconds",
            "Time to answer a tool call.",
            ["tool"],
            buckets=_LATENCY_BUCKETS,
            registry=registry,
        )
        self.cache_lookups = Counter(
            "refdesk_cache_lookups", "Cache lookups.", ["kind", "result"], registry=registry
        )
        self.pages_fetched = Counter(
            "refdesk_pages_fetched", "Pages fetched and converted.", ["via"], registry=registry
        )
        self._extractor_pages = Gauge(
            "refdesk_extractor_pages",
            "Pages running or waiting in all extractors.",
            ["state"],
            registry=registry,
        )
        self._extractor_replicas = Gauge(
            "refdesk_extractor_replicas", "Extractors that answer.", registry=registry
        )

    def record_call(self, tool: str, outcome: str, seconds: float) -> None:
        self._calls.labels(tool, outcome).inc()
        self._call_seconds.labels(tool).observe(seconds)

    def record_extractors(self, status: ExtractorStatus) -> None:
        self._extractor_replicas.set(status.extractor.replicas or 0)
        self._extractor_pages.labels("running").set(status.running)
        self._extractor_pages.labels("waiting").set(status.waiting)
