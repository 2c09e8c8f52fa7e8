"""WEKA's default multilayer perceptron."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit, softmax
from sklearn.utils import check_random_state

from tenfold._utils.java_random import create_state, draw_doubles, draw_permutation
from tenfold._utils.validation import check_boolean, check_integer, check_real
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.base import MixedTypeClassifier
from tenfold.classifiers._common.chunking import iter_row_chunks
from tenfold.classifiers._common.one_hot import OneHotEncoding
from tenfold.classifiers._neural_network.backpropagation import train_network
from tenfold.classifiers._neural_network.simd import allocate_padded
from tenfold.exceptions import TenfoldError

INITIAL_WEIGHT_RANGE = 0.05  # initial weights are uniform within this distance of zero
MAX_WEIGHTS = 100_000_000
WEKA_SEED = 0


class MLP(MixedTypeClassifier):
    """One hidden layer of sigmoid units, trained as in WEKA's MultilayerPerceptron.

    A nominal column becomes one input for each level, or a single input if it has two levels.
    Inputs are scaled to [-1, 1], and a missing input is 0. The rows are shuffled once, and each row
    makes one gradient step on its squared error, with momentum. The outputs, one for each class,
    are normalized to sum to 1.

    Parameters
    ----------
    hidden : int, optional
        Number of hidden units. The default is (inputs + classes) // 2.
    learning_rate : float, default=0.3
        Step size, greater than 0 and at most 1.
    momentum : float, default=0.2
        Fraction of the previous update that is added to the next, from 0 to 1.
    epochs : int, default=500
        Number of passes over the training rows.
    random_state : int or RandomState, optional
        Seed of the initial weights and the row order.
    weka_quirks : bool, default=False
        Whether to ignore `random_state` and draw the random numbers of WEKA's default seed. An
        input that is constant in training then also keeps its initial weights in prediction.
    categorical_features : array-like, optional
        Nominal columns, as a mask, indices or names. The categorical and string columns of a
        DataFrame are always nominal.
    level_counts : array-like of shape (n_features,), optional
        Number of levels of each column, 0 if numeric. The default is the highest code plus 1.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        Class labels.
    hidden_weights_ : ndarray of shape (n_hidden, n_inputs + 1)
        Weights of each hidden unit, with the bias last.
    output_weights_ : ndarray of shape (n_classes, n_hidden + 1)
        Weights of each output unit, with the bias last.

    References
    ----------
    Rumelhart, Hinton and Williams (1986). Learning representations by back-propagating errors.
    Nature 323, 533-536.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 10, [0, 1, 1, 0] * 10
    >>> MLP(hidden=4, random_state=0).fit(X, y).predict(X[:4])
    array([0, 1, 1, 0])
    """

    def __init__(
        self,
        hidden: int | None = None,
        *,
        learning_rate: float = 0.3,
        momentum: float = 0.2,
        epochs: int = 500,
        random_state: int | np.random.RandomState | None = None,
        weka_quirks: bool = False,
        categorical_features: ArrayLike | None = None,
        level_counts: ArrayLike | None = None,
    ) -> None:
        self.hidden = hidden
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.epochs = epochs
        self.random_state = random_state
        self.weka_quirks = weka_quirks
        self.categorical_features = categorical_features
        self.level_counts = level_counts

    def _check_parameters(self) -> None:
        if self.hidden is not None:
            check_integer("hidden", self.hidden)
        check_real("learning_rate", self.learning_rate, 0, 1, include_minimum=False)
        check_real("momentum", self.momentum, 0, 1)
        check_integer("epochs", self.epochs)
        check_boolean("weka_quirks", self.weka_quirks)

    def _fit_validated(self, X: FloatArray, y: IntArray) -> None:
        class_count = len(self.classes_)
        self._encoding = OneHotEncoding(self.level_counts_)
        input_count = len(self._encoding.source_columns) + 1
        hidden_count = self.hidden or (input_count - 1 + class_count) // 2
        _check_weight_count(input_count, hidden_count, class_count)
        self._encoding.check_size(len(X))
        self._find_ranges(X)
        shapes = (hidden_count, input_count), (class_count, hidden_count + 1)
        if self.weka_quirks:
            order, hidden_weights, output_weights = _draw_weka_initial_state(
                len(X), *shapes[0], class_count
            )
        else:
            generator = check_random_state(self.random_state)
            order = generator.permutation(len(X))
            hidden_weights, output_weights = (
                generator.uniform(-INITIAL_WEIGHT_RANGE, INITIAL_WEIGHT_RANGE, shape)
                for shape in shapes
            )
        run_training = partial(
            train_network,
            learning_rate=float(self.learning_rate),
            momentum=float(self.momentum),
            epochs=int(self.epochs),
        )
        if 2 * len(X) < input_count:
            # Updates lie in the span of the rows, which has fewer dimensions than the inputs.
            basis, triangle = np.linalg.qr(self._make_inputs(X[order]).T)
            inputs = allocate_padded(len(X), len(X))
            initial_weights = hidden_weights @ basis
            inputs[:, : len(X)] = triangle.T
            trained_weights = initial_weights.copy()
            run_training(inputs, y[order], trained_weights, output_weights)
            hidden_weights += (trained_weights - initial_weights) @ basis.T
        else:
            inputs = allocate_padded(len(X), input_count)
            for chunk in iter_row_chunks(len(X), input_count, min_rows=1):
                inputs[chunk, :input_count] = self._make_inputs(X[order[chunk]])
            run_training(inputs, y[order], hidden_weights, output_weights)
        self.hidden_weights_ = hidden_weights
        self.output_weights_ = output_weights

    def _predict_proba_validated(self, X: FloatArray) -> FloatArray:
        hidden_weights = self.hidden_weights_
        output_weights = self.output_weights_
        net_inputs = np.empty((len(X), len(output_weights)))
        for chunk in iter_row_chunks(len(X), max(hidden_weights.shape), min_rows=32):
            net_inputs[chunk] = (
                expit(self._make_inputs(X[chunk]) @ hidden_weights.T) @ output_weights[:, :-1].T
                + output_weights[:, -1]
            )
        return np.asarray(softmax(log_expit(net_inputs), axis=1))

    def _find_ranges(self, X: FloatArray) -> None:
        low = high = np.full(len(self._encoding.source_columns), np.nan)
        for chunk in iter_row_chunks(len(X), len(low), min_rows=1):
            block = self._encoding.encode_rows(X[chunk])
            low = np.fmin(low, np.fmin.reduce(block))
            high = np.fmax(high, np.fmax.reduce(block))
        self._center = low / 2 + high / 2
        # WEKA passes on, unscaled, a test value's distance from an input that was constant.
        constant_scale = 1.0 if self.weka_quirks else np.inf
        self._half_range = np.where(high > low, high / 2 - low / 2, constant_scale)

    def _make_inputs(self, X: FloatArray) -> FloatArray:
        """Return the scaled inputs, with a last column of ones for the bias."""
        scaled = (self._encoding.encode_rows(X) - self._center) / self._half_range
        return np.column_stack([np.where(np.isnan(scaled), 0.0, scaled), np.ones(len(X))])


def _draw_weka_initial_state(
    row_count: int, hidden_count: int, input_count: int, class_count: int
) -> tuple[IntArray, FloatArray, FloatArray]:
    """Return WEKA's row order and its initial hidden and output weights, with the biases last."""
    state = create_state(WEKA_SEED)
    order = draw_permutation(state, row_count)

    def draw_weights(source_count: int, unit_count: int) -> FloatArray:
        draws = draw_doubles(state, source_count * unit_count).reshape(source_count, unit_count)
        return draws * 2 * INITIAL_WEIGHT_RANGE - INITIAL_WEIGHT_RANGE

    output_biases = draw_weights(1, class_count)
    hidden_biases = draw_weights(1, hidden_count)
    hidden_weights = draw_weights(input_count - 1, hidden_count)
    output_weights = draw_weights(hidden_count, class_count)
    return (
        order,
        np.vstack([hidden_weights, hidden_biases]).T.copy(),
        np.vstack([output_weights, output_biases]).T.copy(),
    )


def _check_weight_count(input_count: int, hidden_count: int, class_count: int) -> None:
    if (weight_count := hidden_count * (input_count + class_count)) > MAX_WEIGHTS:
        raise TenfoldError(
            f"{input_count - 1:,} inputs and {hidden_count:,} hidden units need "
            f"{weight_count:,} weights, but the limit is {MAX_WEIGHTS:,}; set hidden to fewer units"
        )
