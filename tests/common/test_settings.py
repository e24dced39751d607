import pytest

from refdesk.common.settings import ConfigurationError, Settings


def test_settings_are_read_as_people_type_them():
    settings = Settings.from_environment(
        {
            "SEARXNG_URL": " HTTP://searxng:8080/\r",
            "BYPARR_URL": "",
            "LOG_LEVEL": "Warn",
            "MCP_TIMEOUT": " 200 ",
            "REFDESK_PRIVATE_HOSTS": "Wiki:81, 10.0.0.0/8,,::1",
        }
    )
    assert (settings.searxng_url, settings.byparr_url) == ("http://searxng:8080", None)
    assert (settings.log_level, settings.mcp_timeout) == ("WARN", 200)
    assert settings.refdesk_private_hosts == ("wiki:81", "10.0.0.0/8", "::1")


@pytest.mark.parametrize(("value", "seconds"), [("999", 999), ("1000", 1), ("30000", 30)])
def test_a_large_mcp_timeout_is_in_milliseconds(value, seconds):
    assert Settings.from_environment({"MCP_TIMEOUT": value}).mcp_timeout == seconds


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BYPARR_URL", "ftp://byparr"),
        ("EXTRACTOR_URL", "http://extractor:port"),
        ("REDIS_URL", "http://:hunter2@redis"),
        ("LOG_LEVEL", "loud"),
        ("MCP_TIMEOUT", "nan"),
        ("MAX_CONCURRENT_REQUESTS", "-3"),
        ("CACHE_TTL_SECONDS", "1h"),
        ("REFDESK_PRIVATE_HOSTS", "10.0.0.0/99"),
        ("REFDESK_ALLOWED_HOSTS", "https://refdesk.example"),
        ("PORT", "70000"),
        ("MAX_REQUESTS_PER_HOST", "-1"),
        ("REFDESK_USER_AGENT", "reader\r\nCookie: a"),
    ],
)
def test_a_bad_value_is_named_but_not_repeated(name, value):
    with pytest.raises(ConfigurationError, match=f"^{name} must be (a|one) ") as raised:
        Settings.from_environment({name: value})
    assert value not in str(raised.value)
