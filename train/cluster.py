"""The processes that torchrun starts, on one computer or several. Without torchrun there is one, and it leads.

They need share no folder. One leads: it alone reports, and writes the run.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import torch
import torch.distributed as distributed

from chess_gpt.core.errors import UserError

TO_JOIN = timedelta(minutes=5)
# One process may wait while another prepares its games. That one's death is seen at once, as its connection closes.
TO_AGREE = timedelta(days=7)

_group: distributed.ProcessGroup | None = None
_leader = 0


@contextmanager
def joined() -> Iterator[None]:
    """Meet the others on the CPU, before anything can fail, so that no process waits for one that has gone."""
    global _group, _leader
    distributed.init_process_group("gloo", timeout=TO_JOIN)
    try:
        _group = distributed.new_group(timeout=TO_AGREE)
        yield
    except RuntimeError as error:
        if not re.search("Connection (closed|reset)|Broken pipe", str(error)):
            raise
        raise UserError("Another process of this run has stopped. Its own output says why.") from error
    finally:
        _group, _leader = None, 0
        distributed.destroy_process_group()


def rank() -> int:
    return distributed.get_rank() if _group else 0


def ranks() -> int:
    return distributed.get_world_size() if _group else 1


def leads() -> bool:
    return rank() == _leader


def gather(values: Sequence[float]) -> list[list[float]]:
    """For each value, that of every process, by rank."""
    if _group is None:
        return [[value] for value in values]
    everyones = [torch.empty(len(values), dtype=torch.float64) for _ in range(ranks())]
    distributed.all_gather(everyones, torch.tensor(values, dtype=torch.float64), _group)
    return torch.stack(everyones, 1).tolist()


def agree(values: Sequence[float]) -> list[float]:
    """The greatest of each value among all processes, so that all take the same next step."""
    return list(map(max, gather(values)))


def elect(merit: float) -> float:
    """Make the first process of the greatest merit the leader, and return that merit."""
    global _leader
    (merits,) = gather([merit])
    _leader = merits.index(max(merits))
    return max(merits)


def from_leader(content: bytes) -> bytes:
    """The leader's `content`."""
    size = int(gather([len(content)])[0][_leader])
    if not size:
        return b""
    sent = bytearray(content) if leads() else bytearray(size)
    distributed.broadcast(torch.frombuffer(sent, dtype=torch.uint8), _leader, _group)
    return bytes(sent)
