"""One model server, through the `openai` client: which failures to repeat and which end the run."""

import os
import random
import re
import threading
import weakref
from collections.abc import Callable
from typing import Any

import openai

from bundong.errors import InputError
from bundong.llm.profile import Profile
from bundong.llm.replies import SHORTEN, ServerStopped, Unusable, dig, is_answer, parse
from bundong.text import one_line

CONNECT_SECONDS = 3
FIRST_WAIT_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 120
_TOO_LONG = re.compile(r"context[_ ](size|length|window)|maximum context|too many tokens", re.IGNORECASE)
_SETTING_FOR = {
    "temperature": "set `temperature: null` (this is recorded with the run)",
    "max_tokens|max_completion_tokens": "change `output_parameter` or lower `output_tokens`",
    "response_format|json_schema": "set `json_schema: false`",
}


class Server:
    def __init__(self, profile: Profile, stopped: threading.Event) -> None:
        self.profile = profile
        self._stopped = stopped
        self._key = os.environ.get(profile.api_key_env, "").strip() if profile.api_key_env else ""
        if profile.api_key_env and not re.fullmatch(r"[!-~]+", self._key):
            raise InputError(
                f"{profile.api_key_env} holds no key. Set it to your key for {profile.base_url}."
            )
        # Always give a key, or the client would send OPENAI_API_KEY to whatever server this is.
        # Its own retries are off, since they would repeat a spent quota.
        self.client = openai.OpenAI(
            base_url=profile.base_url,
            api_key=self._key or "none",
            max_retries=0,
            timeout=openai.Timeout(profile.timeout, connect=CONNECT_SECONDS),
        )
        weakref.finalize(self, self.client.close)  # a notebook's kernel outlives many runs
        if profile.api_key_env != "OPENAI_API_KEY":  # the account's ids go only where its key goes
            self.client.organization = self.client.project = None

    def complete(self, body: dict[str, Any]) -> str:
        """The raw answer to a request."""
        # `chat.completions.create` would walk the body against its type hints on every call.
        options: openai.RequestOptions = {"security": {"bearer_auth": True}}
        post = self.client.post
        return self.call(
            lambda: post("/chat/completions", body=body, cast_to=str, options=options), is_answer
        )

    def call(self, send: Callable[[], str], is_whole: Callable[[Any], bool]) -> str:
        """Send until a whole reply comes, waiting longer each time. Raises Unusable when none does."""
        refused_connections = 0
        for attempt in range(self.profile.retries + 1):
            wait = FIRST_WAIT_SECONDS * 2**attempt * random.uniform(0.75, 1.25)
            try:
                raw = self._without_key(send())
                if is_whole(parse(raw)):
                    return raw
                trouble = "status 200 without a reply in it"
            except openai.APIStatusError as error:
                raw = self._without_key(error.response.text)
                if is_answer(parse(raw)):
                    return raw
                trouble = self.passing_trouble(error.status_code, raw)
                asked = error.response.headers.get("retry-after", "")
                wait = float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else wait
            except openai.APIConnectionError as error:
                trouble = "a time-out" if isinstance(error, openai.APITimeoutError) else "a lost connection"
                refused_connections += type(error.__cause__).__name__.startswith("Connect")
                if refused_connections > min(1, self.profile.retries):
                    raise self.stop("cannot be reached", "Start it, or correct `base_url`") from None
            if wait > LONGEST_WAIT_SECONDS and trouble.startswith("status 429"):
                raise self.stop(f"asks for a pause of {wait:.0f} seconds", "Run again after that")
            if attempt == self.profile.retries or self._stopped.wait(min(wait, LONGEST_WAIT_SECONDS)):
                break
        raise Unusable("no_answer", trouble)

    def passing_trouble(self, status: int, raw: str) -> str:
        """Describes a failure that may pass, and raises for one that will not."""
        said = one_line(str(dig(parse(raw), "error", "message") or raw))[:300]
        if status in (401, 403):
            variable = self.profile.api_key_env or "a variable, and set `api_key_env` and `base_url` together"
            raise self.stop(f"refused the key (status {status})", f"Put a valid key in {variable}")
        if status == 402 or "insufficient_quota" in raw:
            raise self.stop("says that the quota is spent", "Add credit to the account, then run again")
        if status == 413 or (status in (400, 500) and _TOO_LONG.search(raw)):
            raise Unusable("too_long", f"the prompt does not fit the server's context ({said}). {SHORTEN}")
        if status in (408, 409, 429) or status >= 500:
            return f"status {status}"
        fixes = [fix for names, fix in _SETTING_FOR.items() if re.search(names, raw)]
        if status == 400 and not fixes and "model" not in said.lower():
            raise Unusable("no_answer", f"status 400 ({said})")
        fix = fixes[0] if fixes else "check `model` and `base_url`"
        raise self.stop(f"refused the request (status {status}: {said})", f"In the judge's profile, {fix}")

    def stop(self, what: str, fix: str) -> ServerStopped:
        return ServerStopped(
            f"The server at {self.profile.base_url} {what}. {fix}. Replies so far are kept.", fix
        )

    def _without_key(self, raw: str) -> str:
        # A placeholder such as "ollama" is no secret, and could be a word of the reply.
        return raw.replace(self._key, "[key]") if len(self._key) >= 8 else raw
