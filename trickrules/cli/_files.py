"""Replacing a file so that it is never half written."""

import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path


def replace(path: Path, data: bytes) -> None:
    """An earlier file stays whole until the new one is. Its permissions and symbolic links stay."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".trickrules-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                earlier = path.stat()
                if sys.platform != "win32":
                    # Anybody may keep a group that they are in, but only root another owner.
                    with suppress(OSError):
                        os.fchown(file.fileno(), -1, earlier.st_gid)
                        os.fchown(file.fileno(), earlier.st_uid, -1)
                draft.chmod(earlier.st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
