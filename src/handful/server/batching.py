"""Many callers, one model: what arrives while a batch runs becomes the next batch."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """`work` gives a result for each item, in order. It runs off the event loop, one batch at a time."""

    def __init__(
        self, work: Callable[[list[Item]], Iterable[Result]], size: Callable[[Item], int], max_size: int
    ) -> None:
        self._work, self._size, self._max_size = work, size, max_size
        self._waiting: deque[tuple[Sequence[Item], asyncio.Future[list[Result]]]] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def __call__(self, items: Sequence[Item]) -> list[Result]:
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append((items, answer))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return list(await answer)

    async def _drain(self) -> None:
        while self._waiting:
            batch, size = [], 0
            while self._waiting and size < self._max_size:
                batch.append(self._waiting.popleft())
                size += sum(map(self._size, batch[-1][0]))
            await self._answer(batch)

    async def _answer(self, batch: list[tuple[Sequence[Item], asyncio.Future[list[Result]]]]) -> None:
        joined = [item for items, _ in batch for item in items]
        try:
            results = iter(await asyncio.to_thread(lambda: list(self._work(joined))))
        except Exception as error:
            if len(batch) > 1:  # One caller's bad item must not fail the others.
                for request in batch:
                    await self._answer([request])
            elif not batch[0][1].done():
                batch[0][1].set_exception(error)
            return
        for items, answer in batch:
            own = list(islice(results, len(items)))
            if not answer.done():  # Its caller may have been cancelled.
                answer.set_result(own)
