"""Tells Firefox to trust the authorities in SSL_CERT_FILE, then becomes Byparr."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

_SYSTEM_BUNDLE = Path("/etc/ssl/certs/ca-certificates.crt")
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")


def certificates(bundle: Path) -> set[str]:
    return set(_CERTIFICATE.findall(bundle.read_text(errors="replace")))


def write_policy(policy: Path, bundle: Path) -> None:
    """Firefox reads one certificate from a file, and already has the public ones."""
    files = []
    for number, certificate in enumerate(certificates(bundle) - certificates(_SYSTEM_BUNDLE)):
        files.append(policy.with_name(f"authority-{number}.pem"))
        files[-1].write_text(certificate + "\n")
    policy.write_text(json.dumps({"policies": {"Certificates": {"Install": files}}}, default=str))


if __name__ == "__main__":
    if bundle := os.environ.get("SSL_CERT_FILE"):
        # Firefox looks here, and Playwright's builds of it look where the variable says.
        policy = Path("/etc/firefox/policies/policies.json")
        write_policy(policy, Path(bundle))
        os.environ["PLAYWRIGHT_FIREFOX_POLICIES_JSON"] = str(policy)
    # As in Byparr's own image, tini collects the processes that Firefox leaves behind.
    init = ["tini", "--"] if shutil.which("tini") else []
    command = [*init, sys.executable, "/app/main.py"]
    os.execvp(command[0], command)
