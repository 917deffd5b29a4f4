"""The same questions through the OpenAI Batch API.

Its replies enter the same store and meet the same gates.
"""

import json
import logging
import time
from collections.abc import Callable, Iterable
from typing import Any

from bundong.llm.asking import OVER_BUDGET, Answer, Asker, Question
from bundong.llm.replies import Unusable, dig, is_answer, parse, usage_of
from bundong.llm.store import ReplyStore

ENDPOINT = "/v1/chat/completions"
MOST_REQUESTS = 50_000
MOST_BYTES = 100 * 2**20  # half of the API's 200 MB, which keeps memory modest
ENDED = ("completed", "expired", "cancelled", "failed")
NOT_RETURNED = Unusable("no_answer", "the batch ended without it")


class BatchAsker(Asker):
    store: ReplyStore

    def ask_all(self, questions: Callable[[], Iterable[Question]], total: int, label: str) -> list[Answer]:
        """One round of batches for each ask; a later round holds only what failed or never came back."""
        failures: dict[str, Unusable] = {}
        self._collect(label, failures)
        for _ in range(self.profile.asks):
            reserved = self._submit(questions(), failures)
            costs = self._collect(label, failures)
            for key, most in reserved.items():
                self.budget.settle(most, costs.get(key, most))
            if not reserved:
                break
        answers = []
        for question in questions():
            key = self.key(question)
            answer = self.recall(question, key)
            failure = failures.get(key, NOT_RETURNED if answer.status == "not_asked" else None)
            if failure and answer.status != "ok":
                answer = answer.failed(failure)
            answers.append(answer)
        return answers

    def _submit(self, questions: Iterable[Question], failures: dict[str, Unusable]) -> dict[str, float]:
        """Uploads what is still to be asked, and gives what was set aside for each question."""
        reserved: dict[str, float] = {}
        lines: list[bytes] = []
        size = 0
        for question in questions:
            key = self.key(question)
            answer = self.recall(question, key)
            too_long = key in failures and failures[key].status == "too_long"
            if key in reserved or too_long or not self.asks_left(answer):
                continue
            failures.pop(key, None)
            try:
                request = self.request(question, answer)
                most = self.most_cost(request) * self.profile.batch_price_share
                if not self.budget.reserve(most, wait=False):
                    raise Unusable(*OVER_BUDGET)
            except Unusable as failure:
                # A copy without the frames, which hold the prompt.
                failures[key] = Unusable(failure.status, failure.reason)
                continue
            line = {"custom_id": key, "method": "POST", "url": ENDPOINT, "body": request}
            encoded = json.dumps(line, ensure_ascii=False).encode(errors="replace") + b"\n"
            if lines and (len(lines) == MOST_REQUESTS or size + len(encoded) > MOST_BYTES):
                self._upload(lines)
                lines = []
                size = 0
            lines.append(encoded)
            size += len(encoded)
            reserved[key] = most
        if lines:
            self._upload(lines)
        return reserved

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
            listing = api.batches.list(limit=100)
            listed = dig(parse(listing.text), "data")
            if not isinstance(listed, list):
                return listing  # which is no batch, so it is tried again
            if started := [batch["id"] for batch in listed if batch.get("input_file_id") == file]:
                return api.batches.retrieve(started[0])
            try:
                return api.batches.create(input_file_id=file, endpoint=ENDPOINT, completion_window="24h")
            except Exception as error:
                if getattr(error, "status_code", 0) in (400, 401, 402, 403, 404, 422):
                    self.store.close_batch(file, {})  # nothing was started, so nothing is left to resume
                raise

        batch = self._object(send)["id"]
        self.store.note_batch(self.account, file, batch)
        return batch

    def _collect(self, label: str, failures: dict[str, Unusable]) -> dict[str, float]:
        """Waits for every open batch, stores its replies, notes its failures, and gives each known cost."""
        started = {file: batch or self._start(file) for file, batch in self.store.open_batches(self.account)}
        costs: dict[str, float] = {}
        for file, batch in started.items():
            state = self._wait_for(batch, label)
            results = self._results(state)
            bodies = {key: dig(line, "response", "body") for key, line in results.items()}
            replies = {key: body | {"batch": batch} for key, body in bodies.items() if is_answer(body)}
            # Escaped, since SQLite refuses half of a surrogate pair.
            self.store.close_batch(file, {key: json.dumps(body) for key, body in replies.items()})
            self.calls += len(replies)
            costs |= {
                key: self.usage(body, 0).cost for key, body in replies.items() if usage_of(body).prompt_tokens
            }
            if state["status"] in ("failed", "cancelled"):
                why = dig(state, "errors", "data", 0, "message") or "no reason given"
                raise self.server.stop(
                    f"ended {batch} as {state['status']} ({why})", "Mend that, and run again"
                )
            for key in results.keys() - replies.keys():
                failures[key] = self._failure(results[key])
                costs[key] = 0
        return costs

    def _failure(self, line: dict[str, Any]) -> Unusable:
        """A line of the error file means what the same response to a single call would."""
        status = dig(line, "response", "status_code")
        body = dig(line, "response", "body")
        if not isinstance(status, int) or status == 200:
            return NOT_RETURNED
        try:
            return Unusable("no_answer", self.server.passing_trouble(status, json.dumps(body)))
        except Unusable as failure:
            return failure

    def _wait_for(self, batch: str, label: str) -> dict[str, Any]:
        told = None
        while (state := self._object(lambda api: api.batches.retrieve(batch))).get("status") not in ENDED:
            progress = state.get("status"), dig(state, "request_counts", "completed") or 0
            if progress != told:
                told = progress
                note = "%s: %s is %s, with %s replies. You can stop now; the same command resumes."
                logging.getLogger("bundong").warning(note, label, batch, *told)
            time.sleep(self.profile.poll_seconds)
        return state

    def _results(self, state: dict[str, Any]) -> dict[str, dict[str, Any]]:
        files = filter(None, (state.get("output_file_id"), state.get("error_file_id")))
        lines = [parse(line) for file in files for line in self._content(file).split("\n") if line.strip()]
        promised = dig(state, "request_counts", "completed") if state.get("output_file_id") else 0
        all_named = all(isinstance(dig(line, "custom_id"), str) for line in lines)
        if len(lines) < (promised or 0) or not all_named:
            raise self.server.stop("sent a batch's results incomplete", "Run again to fetch them")
        return {line["custom_id"]: line for line in lines}

    def _content(self, file: str) -> str:
        return self._api(lambda api: api.files.content(file))
