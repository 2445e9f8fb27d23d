"""What a client needs of a `credentials.json`."""

import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from ._errors import SetupError

CREDENTIALS_VARIABLE = "SANDTABLE_CREDENTIALS"
_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Credentials:
    authority: str
    token: str = field(repr=False)


def read_credentials(place: str | PathLike[str]) -> Credentials:
    """Reads the file, or the folder that holds it."""
    path = Path(place, "credentials.json") if Path(place).is_dir() else Path(place)
    try:
        found = json.loads(path.read_bytes())
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None
    except ValueError:
        found = None
    match found:
        case {"version": int(version)} if version != _FORMAT_VERSION:
            cause = f"its format, version {version}, is not known here"
        case {"version": int(), "authority": str(authority), "token": str(token)}:
            if token and token.isascii() and token.isprintable():
                return Credentials(authority, token)
            cause = "its token is not one word of ASCII"
        case _:
            cause = "it is not JSON with a version, a token and an authority"
    raise SetupError(f"{path} is not a file of credentials: {cause}")
