class Error(Exception):
    """Why a federate could not join, or a federation did not reach its end."""


class SetupError(Error):
    """The FOM or the roster is wrong, or lacks something that was asked for."""


class RefusedError(Error):
    """The broker turned down a join or another call. The federation goes on."""


class BrokerConnectionError(Error):
    """The broker could not be reached, or was lost."""


class EvictedError(Error):
    """A federate broke a rule. The others go on without it."""


class FailedError(Error):
    """The federation ended as failed."""


class UnneededError(Error):
    """A federation that recovers has ended before this federate came, or has no part for it."""


def refused(cause: str) -> RefusedError:
    return RefusedError(f"the broker refused: {cause}")
