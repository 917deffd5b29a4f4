"""Stand-ins for model services, from their published behaviour. Each is a `reply` for a `Loopback`."""

import json
import threading
import time

from support.loopback import Raw, completion, error, fair, prompt_of, script_of, tokens

THINKING_TOKENS = 1_400
FLAGGED = "우산"  # in one script of the workspace `small`


def refusal(message, param=None):
    return Raw(400, {"error": {"message": message, "param": param, "type": "invalid_request_error"}})


def limit_of(body):
    return body.get("max_completion_tokens") or body["max_tokens"]


def schema_of(body):
    return json.dumps(body.get("response_format", ""))


def thinking(body, answer=fair):
    """Thought counts toward the output limit."""
    if limit_of(body) >= THINKING_TOKENS + 120:
        return answer(body)
    usage = {"prompt_tokens": tokens(prompt_of(body)), "completion_tokens": limit_of(body)}
    return completion(body, "", "length", usage=usage)


def current_openai(body):
    if "max_tokens" in body:
        return refusal(
            "'max_tokens' is not supported with this model. Use 'max_completion_tokens'.", "max_tokens"
        )
    if "temperature" in body and body.get("reasoning_effort") != "none":
        return refusal("Unsupported value: it does not support 0 with this model.", "temperature")
    return fair(body) if body.get("reasoning_effort") == "none" else thinking(body)


def older_openai(body):
    if "prompt_cache_breakpoint" in json.dumps(body):
        return refusal("Unknown parameter.", "messages[0].content[0].prompt_cache_breakpoint")
    return fair(body)


def asks_for_a_higher_limit(body):
    if limit_of(body) < THINKING_TOKENS + 120:
        return refusal("Could not finish the message. Please try again with higher max_tokens.")
    return fair(body)


def claude(body):
    if "temperature" in body:
        return refusal("`temperature` is deprecated for this model.")
    if "maxItems" in schema_of(body):
        return refusal(
            "response_format.json_schema.schema: for 'array', property 'maxItems' is not supported"
        )
    return (
        refusal("prompt is too long: 201000 tokens > 200000")
        if FLAGGED in script_of(body)
        else thinking(body)
    )


def azure(body):
    for word in ("minItems", "maxItems"):
        if word in schema_of(body):
            return refusal(
                f"Invalid schema for response_format 'reply': '{word}' is not permitted.", "response_format"
            )
    return fair(body)


def gemini_error(status, message):
    return Raw(status, [{"error": {"code": status, "message": message}}])


def gemini(body):
    if "store" in body:
        return gemini_error(400, 'Invalid JSON payload received. Unknown name "store": Cannot find field.')
    if FLAGGED in script_of(body):
        return Raw(200, {"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]})
    return thinking(body)


def openrouter(body):
    if FLAGGED in script_of(body):
        return Raw(
            403, {"error": {"code": 403, "message": "Flagged.", "metadata": {"reasons": ["violence"]}}}
        )
    return fair(body)


def upstage(body):
    return refusal("Unrecognized request arguments supplied: store") if "store" in body else fair(body)


def clova(body):
    if "response_format" in body:
        return error(400, "Invalid parameter: response_format")
    return f"평가 결과입니다.\n```JSON\n{json.dumps(fair(body))}\n```\n감사합니다."


def ollama(body):
    """It ignores the newer name of the limit, and thinks unless it is told not to."""
    return (
        fair(body) if body.get("reasoning_effort") == "none" or "max_tokens" not in body else thinking(body)
    )


def small_context(words):
    return lambda body: error(400, words) if FLAGGED in script_of(body) else fair(body)


def cutting(window, answer=fair):
    """A prompt that does not fit is cut to half the window, without a word."""

    def reply(body):
        sent = tokens(prompt_of(body))
        return completion(
            body, answer(body), usage={"prompt_tokens": sent if sent <= window else window // 2}
        )

    return reply


class Breakpoints:
    """Bills a write at 1.25 and a read at 0.1. A write can be read only once its reply is out."""

    def __init__(self, answer=fair, seconds=0.0):
        self.answer, self.seconds = answer, seconds
        self.billed = self.uncached = 0.0
        self._cache, self._turn = set(), threading.Lock()

    def __call__(self, body):
        content = body["messages"][0]["content"]
        parts = [{"text": content}] if isinstance(content, str) else content
        ends = [at + 1 for at, part in enumerate(parts) if "prompt_cache_breakpoint" in part]
        prefixes = ["".join(part["text"] for part in parts[:end]) for end in [*ends, len(parts)]]
        sent = tokens(prefixes[-1])
        with self._turn:
            read = max((tokens(prefix) for prefix in prefixes if hash(prefix) in self._cache), default=0)
        time.sleep(self.seconds)
        details = {"cached_tokens": read, "cache_write_tokens": sent - read}
        reply = completion(
            body, self.answer(body), usage={"prompt_tokens": sent, "prompt_tokens_details": details}
        )
        with self._turn:
            self._cache.update(map(hash, prefixes))
            self.billed += 0.1 * read + 1.25 * (sent - read)
            self.uncached += sent
        return reply
