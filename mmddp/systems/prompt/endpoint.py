"""Asking an OpenAI-compatible server, once for each distinct question.

The address and key come only from the environment. So no run folder holds them, and no model folder
can send a user's text, or key, to a server of its author's choice.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

lazy from openai import APIError, APIStatusError, OpenAI

from mmddp.config.schema import PromptConfig
from mmddp.errors import InputError, shown
from mmddp.files import write_text
from mmddp.parser.stored import require_extra

ADDRESS, KEY = "MMDDP_ENDPOINT", "MMDDP_API_KEY"

Message = Any


def check_endpoint(config: PromptConfig) -> None:
    require_extra("prompt", "openai")
    if not os.environ.get(ADDRESS, "").strip().lower().startswith(("http://", "https://")):
        raise InputError(
            "system=prompt sends your dialogues to the server that you name. Set the environment "
            f"variable {ADDRESS} to its address, such as http://localhost:8000/v1."
        )
    if not config.model:
        raise InputError("prompt.model is not set. Set it to the server's name for the model.")


class Endpoint:
    def __init__(self, config: PromptConfig, cache: Path) -> None:
        check_endpoint(config)
        self._address, self._key = (os.environ.get(name, "").strip() for name in (ADDRESS, KEY))
        self._config, self._cache = config, cache
        self._client = OpenAI(
            base_url=self._address,
            api_key=self._key or "none",  # or the library would send OPENAI_API_KEY to this server
            max_retries=config.retries,
            timeout=config.timeout,
        )

    def reply(self, messages: list[Message]) -> str:
        request: dict[str, Any] = {"model": self._config.model, "messages": messages}
        if self._config.temperature is not None:
            request["temperature"] = self._config.temperature
        digest = hashlib.sha256(json.dumps([self._address, request]).encode()).hexdigest()
        entry = self._cache / f"{digest[:40]}.json"
        with suppress(OSError, ValueError):
            return str(json.loads(entry.read_bytes()))
        reply = self._send(request)
        write_text(entry, json.dumps(reply))
        return reply

    def _send(self, request: dict[str, Any]) -> str:
        try:
            return self._client.chat.completions.create(**request).choices[0].message.content or ""
        except APIStatusError as error:
            said = error.message.replace(self._key, "...") if self._key else error.message
            problem = f"refused the request: {shown(said)}"
        except APIError as error:
            problem = f"gave no answer: {shown(error.message)}"
        except AttributeError, IndexError, TypeError, ValueError:
            problem = "did not answer with a chat completion"
        raise InputError(
            f"the server at {ADDRESS} {problem}. Check it, {KEY} and prompt.model, and run this "
            "again. The replies so far are kept."
        )
