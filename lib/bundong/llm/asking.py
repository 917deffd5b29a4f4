"""Many questions at once, none of them paid for twice."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bundong.llm.budget import Budget
from bundong.llm.profile import Profile
from bundong.llm.replies import SHORTEN, Unusable, Usage, content_of, dig, model_of, parse, usage_of
from bundong.llm.store import Replies
from bundong.text import fingerprint, one_line

if TYPE_CHECKING:
    from bundong.llm.server import Server

ASK_AGAIN = "\n\nYour last reply could not be used: {reason}. Reply again."
OVER_BUDGET = "budget", "the budget ran out; run again to go on"
GRACE_SECONDS = 2
UNANSWERED_SUBJECTS_IN_A_ROW = 3


def strict_object(**properties: dict[str, Any]) -> dict[str, Any]:
    """A schema that strict servers accept. They generate the keys in this order."""
    required = list(properties)
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


@dataclass(frozen=True)
class Question:
    prompt: str
    schema: dict[str, Any]
    check: Callable[[dict[str, Any]], Any]
    sample: int = 1
    subject: str = ""  # shared by questions that may fail together, such as those on one script


@dataclass(frozen=True)
class Answer:
    """What a question's replies come to: the checked value, or the reason that there is none."""

    status: str = "not_asked"
    value: Any = None
    reason: str = ""
    usage: Usage = field(default_factory=Usage)
    model: str = ""
    received: str = ""

    def failed(self, failure: Unusable) -> "Answer":
        return replace(self, status=failure.status, reason=failure.reason)


def _progress() -> Progress:
    console = Console(stderr=True, force_jupyter=False)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        disable=not console.is_terminal,
        redirect_stdout=False,
    )


class Asker:
    """Owns the connection, which is opened only when a reply is missing from the store."""

    def __init__(
        self, profile: Profile, store: Replies, retry_unscored: bool = False, budget: Budget | None = None
    ) -> None:
        self.profile = profile
        self.store = store
        self.retry_unscored = retry_unscored
        self.budget = budget or Budget()
        self.account = f"{profile.base_url} {profile.model}"
        self.calls = 0
        self._server: Server | None = None
        self._unanswered: set[str] = set()
        self._turn = threading.Lock()
        self._stopped = threading.Event()

    @property
    def server(self) -> "Server":
        from bundong.llm.server import Server  # the client takes a second to import

        with self._turn:
            self._server = self._server or Server(self.profile, self._stopped)
            return self._server

    def key(self, question: Question) -> str:
        request = self.profile.request(question.prompt, question.schema)
        # A higher output limit is how a truncated reply is mended; it must not discard the good ones.
        del request[self.profile.output_parameter]
        return fingerprint([self.profile.base_url, request, question.sample, self.profile.epoch])

    def usage(self, body: Any, tokens_sent: int) -> Usage:
        """As the server counted it. Where it gave no count, the cost is the most that it could be."""
        usage = usage_of(body)
        if usage.prompt_tokens:
            cost = self.profile.cost(usage.prompt_tokens, usage.output_tokens, usage.cached_tokens)
        else:
            cost = self.profile.cost(tokens_sent, self.profile.output_tokens)
        return replace(usage, cost=cost * (self.profile.batch_price_share if dig(body, "batch") else 1))

    def recall(self, question: Question, key: str) -> Answer:
        """The first usable stored reply, or else the last failure."""
        answer = Answer()
        for received, raw in self.store.history(key):
            body = parse(raw)
            sent = self.profile.tokens(one_line(question.prompt))
            usage = answer.usage + self.usage(body, sent)
            answer = Answer("ok", usage=usage, model=model_of(body), received=received)
            try:
                return replace(answer, value=question.check(content_of(body, sent)))
            except Unusable as failure:
                answer = answer.failed(failure)
        return answer

    def asks_left(self, answer: Answer) -> int:
        used = 0 if self.retry_unscored else answer.usage.calls
        return 0 if answer.status == "ok" else max(0, self.profile.asks - used)

    def most_cost(self, request: dict[str, Any]) -> float:
        """A bound, where `Profile.tokens` is an estimate: no token is shorter than a byte."""
        tokens = len(json.dumps(request, ensure_ascii=False).encode(errors="replace"))
        return self.profile.cost(tokens, self.profile.output_tokens)

    def ask(self, question: Question) -> Answer:
        key = self.key(question)
        answer = self.recall(question, key)
        for _ in range(self.asks_left(answer)):
            if answer.status == "ok" or self._stopped.is_set():
                break
            try:
                answer = self._ask_once(question, key, answer)
            except Unusable as failure:
                if failure.status == "no_answer":
                    self._count_silence(question.subject or key, failure.reason)
                return answer.failed(failure)
        self._unanswered.clear()
        return answer

    def _ask_once(self, question: Question, key: str, last: Answer) -> Answer:
        request = self.request(question, last)
        most = self.most_cost(request)
        if not self.budget.reserve(most):
            raise Unusable(*OVER_BUDGET)
        answer = last  # so that a call that fails is settled at no cost
        try:
            self.store.add(key, self.server.complete(request))
            with self._turn:
                self.calls += 1
            answer = self.recall(question, key)
        finally:
            self.budget.settle(most, answer.usage.cost - last.usage.cost)
        return answer

    def _count_silence(self, subject: str, trouble: str) -> None:
        """Ends the run when the server fails on everything, but not when it fails on one script."""
        self._unanswered.add(subject)
        if len(self._unanswered) >= UNANSWERED_SUBJECTS_IN_A_ROW:
            raise self.server.stop(f"keeps failing ({trouble})", "Check `base_url`, or run again later")

    def request(self, question: Question, last: Answer) -> dict[str, Any]:
        prompt = question.prompt + (ASK_AGAIN.format(reason=last.reason) if last.reason else "")
        needed = self.profile.tokens(prompt) + self.profile.output_tokens
        room = self.profile.context_tokens
        if needed > room:
            raise Unusable(
                "too_long", f"it needs about {needed:,} tokens and `context_tokens` is {room:,}. {SHORTEN}"
            )
        return self.profile.request(prompt, question.schema)

    def ask_all(self, questions: Callable[[], Iterable[Question]], total: int, label: str) -> list[Answer]:
        """Answers in the order of the questions, which are made one at a time to bound memory."""
        answers: dict[int, Answer] = {}
        failures: list[BaseException] = []
        queue: Iterator[tuple[int, Question]] = enumerate(questions())
        next_in_queue = threading.Lock()
        progress = _progress()
        bar = progress.add_task(label, total=total)

        def work() -> None:
            try:
                while not self._stopped.is_set():
                    with next_in_queue:
                        item = next(queue, None)
                    if item is None:
                        return
                    index, question = item
                    answers[index] = self.ask(question)
                    progress.advance(bar)
            except BaseException as failure:
                failures.append(failure)
                self._stopped.set()

        # Daemon threads, so that Ctrl-C does not wait for a server that hangs.
        workers = [threading.Thread(target=work, daemon=True) for _ in range(self.profile.concurrency)]
        with progress:
            try:
                for worker in workers:
                    worker.start()
                for worker in workers:
                    while worker.is_alive() and not self._stopped.is_set():
                        worker.join(0.1)
            except KeyboardInterrupt as interrupt:
                failures.append(interrupt)
                self._stopped.set()
            for worker in workers:
                worker.join(GRACE_SECONDS / len(workers))
        if failures:
            raise failures[0]
        return [answers[index] for index in sorted(answers)]


class Planner(Asker):
    """Counts the first asks that a run would make, and makes none."""

    planned = Usage()
    last_question: Question | None = None

    def ask(self, question: Question) -> Answer:
        self.last_question = question
        answer = self.recall(question, self.key(question))
        if not self.asks_left(answer):
            return answer
        try:
            request = self.request(question, answer)
        except Unusable as failure:
            return answer.failed(failure)
        tokens = self.profile.tokens(request["messages"][0]["content"])
        output = self.profile.output_tokens
        cost = self.profile.cost(tokens, output)
        with self._turn:
            self.planned += Usage(calls=1, prompt_tokens=tokens, output_tokens=output, cost=cost)
        return Answer("planned")
