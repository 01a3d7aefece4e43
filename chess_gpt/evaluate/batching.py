"""Running games or puzzles side by side in one thread, so that the network sees their positions in batches.

Each runs as a greenlet, which gives way when it needs a prediction, so players and searches need not know of it.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeVar

from greenlet import getcurrent, greenlet

from chess_gpt.core.encoding import Query
from chess_gpt.core.prediction import Predict, Prediction

Task = TypeVar("Task")
Result = TypeVar("Result")

LANES = 12  # a position costs half as much in a batch of this size, and hardly less in a larger one


class _Lane(greenlet):
    pass


def batched(predict: Predict) -> Predict:
    """`predict`, which within `side_by_side` waits for the other tasks' queries."""

    def ask(queries: Sequence[Query]) -> list[Prediction]:
        lane = getcurrent()
        if not (isinstance(lane, _Lane) and lane.parent):
            return predict(queries)
        answers: list[Prediction] = lane.parent.switch((predict, queries))
        return answers

    return ask


def side_by_side(work: Callable[[Task], Result], tasks: Sequence[Task], at_once: int = LANES) -> list[Result]:
    """`work` of each task, in order."""
    results: dict[int, Result] = {}
    unbegun = iter(enumerate(tasks))

    def run_lane(_: object) -> None:
        for number, task in unbegun:
            results[number] = work(task)

    lanes = [_Lane(run_lane) for _ in range(at_once)]
    answers: dict[_Lane, list[Prediction]] = {lane: [] for lane in lanes}
    try:
        while answers:
            asked: defaultdict[Predict, dict[_Lane, Sequence[Query]]] = defaultdict(dict)
            for lane, answer in answers.items():
                if request := lane.switch(answer):
                    asked[request[0]][lane] = request[1]
            answers = {}
            for predict, batch in asked.items():
                predictions = iter(predict([query for queries in batch.values() for query in queries]))
                answers |= {lane: list(islice(predictions, len(queries))) for lane, queries in batch.items()}
    finally:
        for lane in filter(None, lanes):  # those that an error or Ctrl-C left waiting must close their engines
            lane.throw()
    return [results[number] for number in range(len(tasks))]
