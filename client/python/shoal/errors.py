"""The one exception."""


class ShoalError(Exception):
    """`code` is the server's, or the client's own `connection`, `timeout` or `protocol`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"

    @property
    def is_transient(self) -> bool:
        """Whether the same call may succeed later."""
        return self.code in ("busy", "storage", "connection")
