"""A model on the Hugging Face hub, through the standard client and its cache."""

from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import errors

from specbound import InputError


class Snapshot:
    """One commit of `NAME` or `NAME@REVISION`. Only config.json is fetched at once."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.repository, _, revision = model.partition("@")
        config = self._download("config.json", revision or None)
        if config is None:
            raise InputError(f"{model} has no config.json on the hub")
        self.folder = config.parent

    def fetch(self, name: str) -> bool:
        """Bring the file into `folder`; False if the model has no such file."""
        # The cache names a snapshot after its commit, so that all the files belong together.
        return self._download(name, self.folder.name) is not None

    def _download(self, name: str, revision: str | None) -> Path | None:
        try:
            if not isinstance(hub.try_to_load_from_cache(self.repository, name, revision=revision), str):
                # This fails at once and with its cause, where a download retries for half a minute.
                hub.get_hf_file_metadata(hub.hf_hub_url(self.repository, name, revision=revision))
            return Path(hub.hf_hub_download(self.repository, name, revision=revision))
        except Exception as error:  # The client's versions raise the errors of different HTTP libraries.
            is_local = isinstance(error, errors.LocalEntryNotFoundError)
            if isinstance(error, errors.EntryNotFoundError) and not is_local:
                return None
            raise InputError(self._explain(name, error.__cause__ or error if is_local else error)) from error

    def _explain(self, name: str, error: BaseException) -> str:
        status = getattr(getattr(error, "response", None), "status_code", None)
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
