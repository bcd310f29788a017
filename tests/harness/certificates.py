"""A certificate authority for one test, on the openssl command."""

import ssl
import subprocess
from pathlib import Path
from typing import NamedTuple


class Certificate(NamedTuple):
    path: Path
    key: Path


class Authority:
    def __init__(self, folder: Path, name: str = "authority") -> None:
        self._folder = folder
        self.own = self._make(name, "basicConstraints=critical,CA:TRUE")

    def issue(self, name: str, host: str = "IP:127.0.0.1") -> Certificate:
        """For a server at `host`, or for a client with the common name `name`."""
        signer = ["-CA", str(self.own.path), "-CAkey", str(self.own.key)]
        return self._make(
            name, "basicConstraints=CA:FALSE", "-addext", f"subjectAltName={host}", *signer
        )

    def server_flags(self, host: str = "IP:127.0.0.1") -> list[str]:
        certificate = self.issue("server", host)
        return ["--tls-cert", str(certificate.path), "--tls-key", str(certificate.key)]

    def context(self, client: Certificate | None = None) -> ssl.SSLContext:
        context = ssl.create_default_context(cafile=self.own.path)
        if client:
            context.load_cert_chain(*client)
        return context

    def _make(self, name: str, constraints: str, *more: str) -> Certificate:
        made = Certificate(self._folder / f"{name}.pem", self._folder / f"{name}.key")
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        files = ["-out", str(made.path), "-keyout", str(made.key)]
        subject = ["-subj", f"/CN={name}", "-addext", constraints, "-config", "/dev/null"]
        subprocess.run([*command.split(), *files, *subject, *more], check=True, capture_output=True)
        return made
