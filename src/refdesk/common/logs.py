"""JSON lines on stderr. Pass further fields with `extra=`."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime

from refdesk.common.settings import Settings

REQUEST_ID_HEADER = "x-request-id"
request_id: ContextVar[str] = ContextVar("request_id", default="")

_RECORD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "color_message"}


class _JsonFormatter(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__()
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": "WARN" if record.levelno == logging.WARNING else record.levelname,
            "msg": record.getMessage(),
        }
        if current := request_id.get():
            entry["request_id"] = current
        entry |= {name: value for name, value in vars(record).items() if name not in _RECORD_FIELDS}
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        shown = {name: self._redact(value) for name, value in entry.items()}
        return json.dumps(shown, separators=(",", ":"), default=str)

    def _redact(self, value: object) -> object:
        # We log no secret ourselves, but a library's message or traceback might.
        if isinstance(value, str):
            for secret in self._secrets:
                value = value.replace(secret, "[secret]")
        return value


def configure_logging(settings: Settings) -> None:
    level = logging.getLevelNamesMapping()[settings.log_level]
    secrets = [settings.refdesk_token, settings.refdesk_github_token, settings.gemini_api_key]
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter([item.get_secret_value() for item in secrets if item]))
    # Below WARNING, libraries log whole URLs and bodies.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.getLogger("refdesk").setLevel(level)
    logging.captureWarnings(True)
