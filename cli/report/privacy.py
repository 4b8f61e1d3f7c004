"""Keeping the user's folders out of a page that may be shared."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

# Where an absolute path may begin: a slash or a drive, at the start of a word.
_ROOT = re.compile(r"(?<![^\s'\"(])(?:[A-Za-z]:)?[/\\]")
_HUB_CACHE = re.compile(r"models--([^/\\]+)[/\\]snapshots[/\\]")


def shared_names(models: Sequence[str]) -> dict[str, str]:
    """A hub name or a relative path stays. Of another path, only as much as tells it from the rest."""
    paths = {model: Path(model).parts[1:] for model in models if os.path.isabs(os.path.expanduser(model))}
    names = {model: model for model in models}
    for model, parts in paths.items():
        others = set(paths.values()) - {parts}
        # A file's name is usually model.safetensors, so it is its folder that names it.
        length = 2 if os.path.isfile(model) else 1
        while length < len(parts) and any(other[-length:] == parts[-length:] for other in others):
            length += 1
        cached = _HUB_CACHE.search(model)
        names[model] = cached[1].replace("--", "/") if cached else "/".join(parts[-length:])
    return names


def without_folders(message: str, model: str, shared_name: str) -> str:
    """The message about a model, with the folders of every absolute path cut off."""
    if shared_name != model:
        for spelling in (model, str(Path(os.path.expanduser(model)))):
            message = message.replace(spelling, shared_name)
    for root in reversed(list(_ROOT.finditer(message))):
        # A folder's name may hold spaces, so only the disk can say where the folders end.
        start = root.start()
        ends = [
            root.end(),
            *(root.end() + each.end() for each in re.finditer(r"[/\\]", message[root.end() :])),
        ]
        end = max((end for end in ends if os.path.isdir(message[start:end])), default=start)
        message = message[:start] + message[end:]
    return message
