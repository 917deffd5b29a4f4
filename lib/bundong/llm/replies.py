"""What a server's raw reply amounts to. Nothing in a status 200 is taken on trust."""

import json
import math
import operator
import re
from dataclasses import dataclass
from typing import Any

from bundong.errors import InputError

# No tokenizer needs less than this share of our estimate.
LEAST_TOKEN_SHARE = 0.2
SHORTEN = "Enlarge the context, or set `reading: digest` with fewer `passage_tokens`"
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?)?", re.DOTALL)


class ServerStopped(InputError):
    """A failure that would meet every further call. `fix` holds none of the server's own words."""

    def __init__(self, message: str, fix: str) -> None:
        super().__init__(message)
        self.fix = fix


class Unusable(Exception):
    """A reply that cannot be used: a status for the run file, and a reason that the model is told."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.add, vars(self).values(), vars(other).values()))


def parse(raw: str) -> Any:
    try:
        return json.loads(raw)
    except (ValueError, RecursionError):
        return None


def dig(value: Any, *path: str | int) -> Any:
    """The value at a path, or None wherever the shape is not as promised."""
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def is_answer(body: Any) -> bool:
    """Whether the model itself, or its content filter, has spoken; otherwise the call can be repeated."""
    return isinstance(dig(body, "choices", 0, "message"), dict) or _is_filtered(body)


def _is_filtered(body: Any) -> bool:
    codes = dig(body, "choices", 0, "finish_reason"), dig(body, "error", "code")
    return any(code in ("content_filter", "content_policy_violation", "invalid_prompt") for code in codes)


def usage_of(body: Any) -> Usage:
    def count(*path: str) -> int:
        tokens = dig(body, "usage", *path)
        return tokens if isinstance(tokens, int) and tokens > 0 else 0

    return Usage(
        calls=1,
        prompt_tokens=count("prompt_tokens"),
        cached_tokens=count("prompt_tokens_details", "cached_tokens"),
        output_tokens=count("completion_tokens"),
    )


def model_of(body: Any) -> str:
    """The model's name and fingerprint, as the server gives them."""
    return " ".join(str(part) for part in (dig(body, "model"), dig(body, "system_fingerprint")) if part)


def _was_cut(read: int, sent: int) -> bool:
    """Far too few tokens, or too few and just the size of a context window, which is a power of two."""
    at_a_window = read > 2_000 and abs(read - 2 ** round(math.log2(read))) <= 4
    return 0 < read < sent * (0.6 if at_a_window else LEAST_TOKEN_SHARE)


def content_of(body: Any, tokens_sent: int) -> dict[str, Any]:
    """The JSON object that the model wrote."""
    message = dig(body, "choices", 0, "message")
    if _is_filtered(body):
        raise Unusable("filtered", "a content filter stopped it")
    if dig(message, "refusal"):
        raise Unusable("refused", "it was a refusal")
    read = usage_of(body).prompt_tokens
    if _was_cut(read, tokens_sent):
        raise Unusable(
            "prompt_cut",
            f"the server read only {read:,} of about {tokens_sent:,} tokens. Raise the server's context size",
        )
    if dig(body, "choices", 0, "finish_reason") == "length":
        raise Unusable("truncated", "it was cut off at the output limit; be briefer")
    content = parse(_WRAPPING.sub("", str(dig(message, "content"))).rstrip().removesuffix("```"))
    if not isinstance(content, dict):
        raise Unusable("malformed", "it was not one JSON object")
    return content
