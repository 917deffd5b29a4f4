"""Which model a local server has loaded. It answers under any name, and a tag can point to new weights."""

import threading
from pathlib import PureWindowsPath
from typing import Any

from bundong.errors import InputError
from bundong.judge.client.replies import dig
from bundong.study.profiles import Profile
from bundong.text import fingerprint, one_line

OF_THE_WEIGHTS = ("n_params", "size", "n_vocab", "n_embd")  # llama.cpp's `meta` has the context size too


def loaded_model(profile: Profile) -> str | None:
    """Its name and a hash. Empty where the server does not tell, and None where it does not answer."""
    from bundong.judge.client.server import Server  # the client takes a second to import

    try:
        server = Server(profile, threading.Event())
    except InputError:  # without its key, only stored replies are used
        return None
    root = profile.base_url.removesuffix("/v1")
    if (listing := server.look_up(f"{profile.base_url}/models")) is None:
        return None
    listed = _entry(dig(listing, "data"), "id", profile.model)
    is_llamacpp = "meta" in listed
    # Under an alias, only the file's name tells two models of one size apart.
    further = server.look_up(f"{root}/props" if is_llamacpp else f"{root}/api/tags") or {}
    tagged = _entry(dig(further, "models"), "name", profile.model)
    name = without_folder(listed.get("id") or tagged.get("name"))
    facts = [tagged.get("digest"), without_folder(listed.get("root") or dig(further, "model_path"))]
    facts += [dig(listed, "meta", key) for key in OF_THE_WEIGHTS]
    if not any(facts) and name in ("", without_folder(profile.model)):
        return ""
    return f"{name} {fingerprint(facts)[:12]}"


def _entry(entries: Any, key: str, model: str) -> dict[str, Any]:
    """The one of this name, or else the only one."""
    known = [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
    names = (model.lower(), f"{model.lower()}:latest")
    named = [entry for entry in known if str(entry.get(key)).lower() in names] or known
    return named[0] if len(named) == 1 else {}


def without_folder(path: Any) -> str:
    """The folder may name a person and may be moved. This kind of path takes either slash."""
    return one_line(PureWindowsPath(str(path or "")).name)[:200]
