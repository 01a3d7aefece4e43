"""Many small piecewise-linear formulas as a few layers of ReLUs with fixed weights: two operators for each layer.

A signal is a linear combination of the circuit's units, held as a numpy vector of coefficients, so sums and multiples
of signals are plain numpy and cost the graph nothing. An array of signals has one in each row.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from export.fused.builder import Value

Signal = NDArray[np.float64]
MAX_UNITS = 160
LARGE = 32  # above any signal given to `unless`, yet small enough to cost float32 little precision
ONE: Signal = np.eye(MAX_UNITS)[0]
ZERO = 0 * ONE


def constants(values: ArrayLike) -> Signal:
    return np.multiply.outer(np.asarray(values, np.float64), ONE)


class Circuit:
    def __init__(self) -> None:
        self._inputs: list[Value] = []
        self._layers = [0]  # of each unit; the first is ONE
        self._sums: dict[int, Signal] = {}  # what each ReLU takes

    def _unit(self, layer: int) -> Signal:
        self._layers.append(layer)
        unit: Signal = np.eye(MAX_UNITS)[len(self._layers) - 1]
        return unit

    def read(self, value: Value, width: int) -> Signal:
        """The `width` channels of the value's last axis."""
        self._inputs.append(value)
        return np.array([self._unit(0) for _ in range(width)])

    def relu(self, x: Signal) -> Signal:
        if x.ndim > 1:
            return np.array([self.relu(row) for row in x])
        self._sums[len(self._layers)] = x
        return self._unit(1 + max(self._layers[unit] for unit in np.flatnonzero(x)))

    def clamp(self, x: Signal, low: float, high: float) -> Signal:
        return low * ONE + self.relu(x - low * ONE) - self.relu(x - high * ONE)

    def none(self, count: Signal) -> Signal:
        """A count is a whole number from 0 up."""
        return self.relu(ONE - count)

    def any(self, count: Signal) -> Signal:
        return ONE - self.none(count)

    def unless(self, count: Signal, x: Signal) -> Signal:
        """`relu(x)` where the count is 0, and 0 elsewhere."""
        return self.relu(x - LARGE * count)

    def one_hot(self, index: Signal, size: int) -> Signal:
        """All zeros for an index of -1."""
        ramps = self.relu(index - constants(range(-1, size + 1)))
        return np.diff(ramps, 2, axis=0)

    def build(self, outputs: Signal) -> Value:
        """(rows, outputs), with all but the last axis of the inputs flattened into rows."""
        layers = np.array(self._layers)
        units = np.flatnonzero(layers == 0)[1:]
        state = self._inputs[0].join(*self._inputs[1:]).view(-1, len(units))
        for layer in range(1, layers.max() + 1):
            added = np.flatnonzero(layers == layer)
            sums = np.array([self._sums[unit] for unit in added.tolist()])
            state = state.join(state.op("Gemm", sums[:, units].T, sums[:, 0]).op("Relu"))
            units = np.concatenate([units, added])
        return state.op("Gemm", outputs[:, units].T, outputs[:, 0])
