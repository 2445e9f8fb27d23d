import logging
import time

# The pause between two tries grows with the wait so far, within these bounds.
_LEAST_PAUSE_SECONDS, _MOST_PAUSE_SECONDS = 0.01, 0.5


class Waiting:
    """One wait for a broker. Each new cause is logged."""

    def __init__(self) -> None:
        self._since: float | None = None
        self._cause = ""

    def bear(self, cause: str, patience_seconds: float) -> bool:
        """Waits a moment, unless patience has run out."""
        self._since = time.monotonic() if self._since is None else self._since
        waited = time.monotonic() - self._since
        if waited >= patience_seconds:
            return False
        if cause != self._cause:
            logging.getLogger("sandtable").warning("waiting for the broker: %s", cause)
        self._cause = cause
        time.sleep(min(max(waited / 2, _LEAST_PAUSE_SECONDS), _MOST_PAUSE_SECONDS))
        return True
