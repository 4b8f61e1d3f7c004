"""A model on the Hugging Face hub, through the standard client and its cache."""

import time
from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import errors

from specbound import InputError

# The client retries these for some of its requests only, and which depends on its version.
_BUSY = (429, 500, 502, 503, 504)
_PATIENCE_SECONDS = 20


def _status(error: BaseException) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


class Snapshot:
    """One commit of `NAME` or `NAME@REVISION`. The first file that is fetched fixes it, and sets `folder`."""

    folder: Path

    def __init__(self, model: str) -> None:
        self.model = model
        self._repository, _, revision = model.partition("@")
        self._revision = revision or None
        self._is_fixed = False

    def fetch(self, name: str) -> bool:
        """Bring the file into `folder`; False if the model has no such file."""
        path = self._download(name)
        if path is not None:
            # The cache names a snapshot after its commit, so that all the files belong together.
            self.folder, self._revision, self._is_fixed = path.parent, path.parent.name, True
        return path is not None

    def _download(self, name: str) -> Path | None:
        give_up, pause = time.monotonic() + _PATIENCE_SECONDS, 1.0
        while True:
            try:
                return self._ask(name)
            except Exception as error:  # The client's versions raise the errors of different HTTP libraries.
                is_local = isinstance(error, errors.LocalEntryNotFoundError)
                if isinstance(error, errors.EntryNotFoundError) and not is_local:
                    return None
                cause = (error.__cause__ or error) if is_local else error
                if _status(cause) not in _BUSY or time.monotonic() + pause > give_up:
                    raise InputError(self._explain(name, cause)) from error
            time.sleep(pause)
            pause *= 2

    def _ask(self, name: str) -> Path | None:
        cached = hub.try_to_load_from_cache(self._repository, name, revision=self._revision)
        if not isinstance(cached, str):
            if cached is not None and self._is_fixed:
                return None  # The cache remembers that this commit lacks the file.
            self._require_connection(name)
        return Path(hub.hf_hub_download(self._repository, name, revision=self._revision))

    def _require_connection(self, name: str) -> None:
        """With no network this fails at once, where a download retries for half a minute.

        Any answer of the hub's is left to the download, which knows how long a 429 asks it to wait.
        """
        with suppress(errors.HfHubHTTPError):
            hub.get_hf_file_metadata(hub.hf_hub_url(self._repository, name, revision=self._revision))

    def _explain(self, name: str, error: BaseException) -> str:
        status = _status(error)
        if isinstance(error, errors.HFValidationError):
            return f"{self.model!r} is not a file, a folder or a valid name on the hub"
        if isinstance(error, errors.GatedRepoError):
            return f"{self.model} is gated: accept its terms on the hub, then run `hf auth login`"
        if isinstance(error, errors.RevisionNotFoundError):
            return f"{self.model}: the hub has no such revision"
        if status in (401, 403, 404):
            return (
                f"{self.model} is not a file or folder, and the hub does not serve its {name} "
                f"(HTTP {status}); check the name, and for a private model run `hf auth login`"
            )
        if isinstance(error, OSError) and error.filename:
            return f"cannot store {name} of {self.model} at {error.filename}: {error.strerror}"
        cause = f"HTTP {status}" if status else f"{type(error).__name__}: {error}".splitlines()[0]
        return f"cannot reach the hub for {name} of {self.model}, which is not in the local cache ({cause})"
