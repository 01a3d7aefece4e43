import pytest

from chess_gpt.evaluate.batching import LANES, batched, side_by_side
from chess_gpt.evaluate.workers import run_side_by_side


def test_each_task_gets_its_own_answers_from_the_right_model_in_shared_batches():
    sizes = []

    def doubling(queries):
        sizes.append(len(queries))
        return [2 * query for query in queries]

    double, negate = batched(doubling), batched(lambda queries: [-query for query in queries])

    def work(number):
        return [double([number, 100]) if step % 2 == 0 else negate([number]) for step in range(number % 4)]

    together = side_by_side(work, range(50))
    assert max(sizes) == 2 * LANES
    assert together == list(map(work, range(50)))


@pytest.mark.parametrize("failing", ["task", "model"])
def test_a_failure_closes_what_the_other_tasks_hold(failing):
    closed = []

    def predict(queries):
        if failing == "model":
            raise KeyboardInterrupt
        return queries

    def work(number):
        try:
            batched(predict)([number])
            raise KeyboardInterrupt
        finally:
            closed.append(number)

    with pytest.raises(KeyboardInterrupt):
        side_by_side(work, range(3))
    assert sorted(closed) == [0, 1, 2]


@pytest.mark.parametrize("count", [0, 1, 101])
def test_results_keep_their_order(count):
    assert run_side_by_side(abs, range(count)) == list(range(count))


def test_a_time_limit_is_checked_after_each_task():
    assert run_side_by_side(abs, range(50), seconds=0) == [0]
