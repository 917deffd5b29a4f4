"""The same questions through the OpenAI Batch API.

Its replies enter the same store and meet the same gates.
"""

import json
import logging
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from bundong.llm.asking import OVER_BUDGET, Answer, Asker, Question
from bundong.llm.replies import Unusable, dig, is_answer, parse
from bundong.llm.store import ReplyStore

ENDPOINT = "/v1/chat/completions"
# Half of the API's 200 MB, which keeps memory modest.
MOST_REQUESTS, MOST_BYTES = 50_000, 100 * 2**20
ENDED = ("completed", "expired", "cancelled", "failed")


class BatchAsker(Asker):
    store: ReplyStore

    def ask_all(self, questions: Callable[[], Iterable[Question]], total: int, label: str) -> list[Answer]:
        """One round of batches for each ask; a later round holds only what failed or never came back."""
        self._collect(label)
        unsent: dict[str, Answer] = {}
        for _ in range(self.profile.asks):
            reserved = self._submit(questions(), unsent)
            cost = self._collect(label)
            for at, most in enumerate(reserved):
                self.budget.settle(most, 0 if at else cost)
            if not reserved:
                break
        answers = []
        for question in questions():
            answer = self.recall(question, key := self.key(question))
            if answer.status == "not_asked":
                answer = Answer("no_answer", reason="the batch ended without it")
            answers.append(unsent.get(key, answer))
        return answers

    def _submit(self, questions: Iterable[Question], unsent: dict[str, Answer]) -> list[float]:
        reserved: dict[str, float] = {}
        lines: list[bytes] = []
        size = 0
        for question in questions:
            answer = self.recall(question, key := self.key(question))
            if key in reserved or key in unsent or not self.asks_left(answer):
                continue
            try:
                request = self.request(question, answer)
                most = self.most_cost(request) * self.profile.batch_price_share
                if not self.budget.reserve(most, wait=False):
                    raise Unusable(*OVER_BUDGET)
            except Unusable as failure:
                unsent[key] = replace(answer, status=failure.status, reason=failure.reason)
                continue
            line = {"custom_id": key, "method": "POST", "url": ENDPOINT, "body": request}
            encoded = json.dumps(line, ensure_ascii=False).encode(errors="replace") + b"\n"
            if lines and (len(lines) == MOST_REQUESTS or size + len(encoded) > MOST_BYTES):
                self._upload(lines)
                lines, size = [], 0
            lines.append(encoded)
            reserved[key], size = most, size + len(encoded)
        if lines:
            self._upload(lines)
        return list(reserved.values())

    def _api(self, send: Callable[[Any], Any], is_whole: Callable[[Any], bool] = lambda body: True) -> str:
        try:
            return self.server.call(lambda: send(self.server.client.with_raw_response).text, is_whole)
        except Unusable as failure:
            raise self.server.stop(f"failed on a batch ({failure.reason})", "Run again to resume") from None

    def _object(self, send: Callable[[Any], Any]) -> dict[str, Any]:
        return parse(self._api(send, lambda body: isinstance(dig(body, "id"), str)))

    def _upload(self, lines: list[bytes]) -> None:
        upload = ("requests.jsonl", b"".join(lines))
        file = self._object(lambda api: api.files.create(file=upload, purpose="batch"))["id"]
        self.store.note_batch(self.account, file)

    def _start(self, file: str) -> str:
        """Looks for a batch of this file before each try, since a crash or a lost reply may hide one."""

        def send(api: Any) -> Any:
            listed = dig(parse(api.batches.list(limit=100).text), "data") or []
            if started := [batch["id"] for batch in listed if batch.get("input_file_id") == file]:
                return api.batches.retrieve(started[0])
            return api.batches.create(input_file_id=file, endpoint=ENDPOINT, completion_window="24h")

        self.store.note_batch(self.account, file, batch := self._object(send)["id"])
        return batch

    def _collect(self, label: str) -> float:
        """Waits for every open batch, stores what it returned, and gives the cost."""
        started = {file: batch or self._start(file) for file, batch in self.store.open_batches(self.account)}
        cost = 0.0
        for file, batch in started.items():
            state = self._wait_for(batch, label)
            results = [
                line for name in ("output_file_id", "error_file_id") for line in self._lines(state.get(name))
            ]
            bodies = {line["custom_id"]: dig(line, "response", "body") for line in results}
            replies = {key: body | {"batch": batch} for key, body in bodies.items() if is_answer(body)}
            self.store.close_batch(
                file, {key: json.dumps(body, ensure_ascii=False) for key, body in replies.items()}
            )
            self.calls += len(replies)
            cost += sum(self.usage(body, 0).cost for body in replies.values())
            if not replies and state["status"] != "expired":
                why = dig(state, "errors", "data", 0, "message") or dig(
                    list(bodies.values()), 0, "error", "message"
                )
                raise self.server.stop(
                    f"ended {batch} as {state['status']} ({why})", "Mend that, and run again"
                )
        return cost

    def _wait_for(self, batch: str, label: str) -> dict[str, Any]:
        told = None
        while (state := self._object(lambda api: api.batches.retrieve(batch))).get("status") not in ENDED:
            if told != (told := (state.get("status"), dig(state, "request_counts", "completed") or 0)):
                note = "%s: %s is %s, with %s replies. You can stop now; the same command resumes."
                logging.getLogger("bundong").warning(note, label, batch, *told)
            time.sleep(self.profile.poll_seconds)
        return state

    def _lines(self, file: str | None) -> list[dict[str, Any]]:
        text = self._api(lambda api: api.files.content(file)) if file else ""
        lines = [parse(line) for line in text.split("\n") if line.strip()]
        if not all(isinstance(dig(line, "custom_id"), str) for line in lines):
            raise self.server.stop("sent a batch's results incomplete", "Run again to fetch them")
        return lines
