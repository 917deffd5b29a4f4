"""The shipped profiles. They describe services, never models: what a model refuses is found by asking."""

from typing import Any

PROFILES: dict[str, dict[str, Any]] = {
    "openai": {
        "base_url": "https://api.openai.com/v1",
        "api_key_env": "OPENAI_API_KEY",
        "output_parameter": "max_completion_tokens",
        "send_store_false": True,
        "cache_breakpoint": True,
    },
    "anthropic": {
        "base_url": "https://api.anthropic.com/v1",
        "api_key_env": "ANTHROPIC_API_KEY",
        "context_tokens": 200_000,
        "array_bounds": False,
    },
    "gemini": {
        "base_url": "https://generativelanguage.googleapis.com/v1beta/openai",
        "api_key_env": "GEMINI_API_KEY",
        "context_tokens": 1_000_000,
    },
    "openrouter": {"base_url": "https://openrouter.ai/api/v1", "api_key_env": "OPENROUTER_API_KEY"},
    "upstage": {"base_url": "https://api.upstage.ai/v1", "api_key_env": "UPSTAGE_API_KEY"},
    "ollama": {
        "base_url": "http://localhost:11434/v1",
        "context_tokens": 4_096,
        "passage_tokens": 900,
        "may_stop_thinking": True,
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
