"""Settings, read once from the environment."""

import ipaddress
import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
)

_HOST_AND_PORT = re.compile(r"(\[[0-9a-f:.]+\]|[\w.-]+)(:\d{1,5})?")


class ConfigurationError(Exception):
    """A setting is bad. The message never repeats the value, which may hold a secret."""


def _url_with(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        parts = urlsplit(url)
        place = parts.path if parts.scheme == "unix" else parts.hostname
        if parts.scheme not in schemes or not place or parts.port == 0 or " " in url:
            raise ValueError("not a usable URL")
        return parts.geturl().rstrip("/") if parts.netloc else url

    return AfterValidator(check)


def _host(entry: str) -> str:
    if not _HOST_AND_PORT.fullmatch(entry):
        raise ValueError("not a host")
    return entry


def _host_or_network(entry: str) -> str:
    if not _HOST_AND_PORT.fullmatch(entry):
        ipaddress.ip_network(entry, strict=False)
    return entry


def _one_word(token: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", token.get_secret_value()):
        raise ValueError("cannot stand in a header")
    return token


def _milliseconds_to_seconds(number: float) -> float:
    """Claude Code has an MCP_TIMEOUT of its own, in milliseconds, which we inherit."""
    return number / 1000 if number >= 1000 else number


_CommaList = BeforeValidator(lambda text: text.lower().replace(",", " ").split())
_ServiceUrl = Annotated[
    Annotated[str, _url_with("http", "https")] | None,
    Field(description="a valid http or https URL with a host"),
]
_Seconds = Annotated[
    float, Field(gt=0, allow_inf_nan=False, description="a number of seconds greater than zero")
]
_Count = Annotated[int, Field(gt=0, description="a whole number greater than zero")]


class Settings(BaseModel):
    """Each field is the variable of that name in capitals; its description says what is valid."""

    model_config = ConfigDict(frozen=True, alias_generator=str.upper)

    searxng_url: _ServiceUrl = None
    byparr_url: _ServiceUrl = None
    extractor_url: _ServiceUrl = None
    godoc_url: _ServiceUrl = None
    pydoc_url: _ServiceUrl = None
    redis_url: Annotated[str, _url_with("redis", "rediss", "unix")] | None = Field(
        None, description="a valid redis://, rediss:// or unix:// URL"
    )
    log_level: Annotated[
        Literal["DEBUG", "INFO", "WARN", "WARNING", "ERROR"], BeforeValidator(str.upper)
    ] = Field("INFO", description="one of DEBUG, INFO, WARN, ERROR")
    port: int | None = Field(None, ge=1, le=65535, description="a port number from 1 to 65535")
    mcp_timeout: Annotated[_Seconds, AfterValidator(_milliseconds_to_seconds)] = 30
    browser_timeout: _Seconds = 55
    max_concurrent_requests: _Count = 30
    max_requests_per_host: _Count = 8
    max_browser_requests: _Count = 2
    refdesk_workers: _Count = 2
    refdesk_user_agent: str | None = Field(
        None, pattern=r"^[ -~]{1,500}$", description="one line of at most 500 ASCII characters"
    )
    refdesk_browser: str | None = None
    refdesk_model_dir: str | None = None
    cache_ttl_seconds: int = Field(3600, ge=0, description="a whole number, zero or greater")
    refdesk_private_hosts: Annotated[
        tuple[Annotated[str, AfterValidator(_host_or_network)], ...], _CommaList
    ] = Field((), description="a comma list of host, host:port or CIDR")
    refdesk_allowed_hosts: Annotated[
        tuple[Annotated[str, AfterValidator(_host)], ...], _CommaList
    ] = Field((), description="a comma list of host or host:port, without a scheme")
    refdesk_go_cache_mb: _Count = 2000
    refdesk_python_cache_mb: _Count = 2000
    refdesk_warm_up: bool = Field(True, description="on or off")
    refdesk_token: SecretStr | None = None
    refdesk_github_token: Annotated[SecretStr, AfterValidator(_one_word)] | None = Field(
        None, description="one word of ASCII characters"
    )
    gemini_api_key: SecretStr | None = None
    gemini_model: str | None = None

    @property
    def browser_is_off(self) -> bool:
        return (self.refdesk_browser or "").lower() == "none"

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> Self:
        values = {name: value.strip() for name, value in environment.items() if value.strip()}
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            rule = cls.model_fields[name.lower()].description
            raise ConfigurationError(f"{name} must be {rule}") from None
