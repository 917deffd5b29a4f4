"""How to reach one model, and what it accepts. Nothing is guessed from a model's name."""

from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from bundong.files import Record

MAX_CONCURRENCY = 256
ASCII_CHARACTERS_A_TOKEN = 4


class Prices(Record):
    """For a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(None, ge=0)
    currency: str = Field("USD", min_length=1)


class Profile(Record):
    base_url: str
    model: str = ""
    api_key_env: str = Field("", pattern=r"^([A-Z_][A-Z0-9_]*)?$")
    temperature: float | None = Field(0, ge=0, le=2)
    samples: int = Field(3, ge=1, le=25)
    context_tokens: int = Field(128_000, gt=0)
    output_tokens: int = Field(1_500, gt=0)
    output_parameter: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    tokens_per_character: float = Field(1, gt=0)
    json_schema: bool = True
    send_store_false: bool = False
    concurrency: int = Field(8, ge=1, le=MAX_CONCURRENCY)
    timeout: float = Field(180, gt=0)
    asks: int = Field(2, ge=1, le=10)
    retries: int = Field(4, ge=0, le=20)
    reading: Literal["whole", "digest"] = "whole"
    prompt: str = ""  # the name of a file in prompts/
    epoch: str = ""
    digest_profile: str = ""
    passage_tokens: int = Field(9_000, ge=300)
    prices: Prices | None = None
    batch_price_share: float = Field(0.5, ge=0, le=1)
    poll_seconds: float = Field(30, gt=0)

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        parts = urlsplit(url)
        mistyped = " " in url or not url.isprintable()
        if mistyped or parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write an address such as http://localhost:8080/v1")
        if parts.username or parts.query:
            raise ValueError("the address is printed in reports: name the key's variable in api_key_env")
        return url.rstrip("/")

    def tokens(self, text: str) -> int:
        """An estimate: no one tokenizer serves every server."""
        ascii_count = len(text.encode("ascii", "ignore"))
        other_count = len(text) - ascii_count
        return round(ascii_count / ASCII_CHARACTERS_A_TOKEN + other_count * self.tokens_per_character)

    def cost(self, prompt_tokens: int, output_tokens: int, cached_tokens: int = 0) -> float:
        if not (prices := self.prices):
            return 0.0
        discount = 0 if prices.cached is None else prices.input - prices.cached
        saving = min(cached_tokens, prompt_tokens) * discount
        return (prompt_tokens * prices.input - saving + output_tokens * prices.output) / 1e6

    def request(self, prompt: str, schema: dict[str, Any]) -> dict[str, Any]:
        # One user message: Ollama drops earlier messages first when a prompt is too long.
        body: dict[str, Any] = {"model": self.model, "messages": [{"role": "user", "content": prompt}]}
        body[self.output_parameter] = self.output_tokens
        if self.temperature is not None:
            body["temperature"] = self.temperature
        if self.json_schema:
            named = {"name": "reply", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        if self.send_store_false:
            body["store"] = False
        return body


PROFILES: dict[str, dict[str, Any]] = {
    "openai": {
        "base_url": "https://api.openai.com/v1",
        "api_key_env": "OPENAI_API_KEY",
        "output_parameter": "max_completion_tokens",
        "send_store_false": True,
    },
    "ollama": {
        "base_url": "http://localhost:11434/v1",
        "context_tokens": 4_096,
        "passage_tokens": 900,
        "output_tokens": 600,
        "concurrency": 1,
        "timeout": 600,
    },
    "llamacpp": {
        "base_url": "http://localhost:8080/v1",
        "model": "default",
        "context_tokens": 8_192,
        "passage_tokens": 3_000,
        "output_tokens": 600,
        "concurrency": 1,
        "timeout": 600,
    },
    "vllm": {"base_url": "http://localhost:8000/v1", "context_tokens": 32_768, "concurrency": 16},
}
