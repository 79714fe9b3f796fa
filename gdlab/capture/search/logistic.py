"""The gradient that each layout would give in logistic regression. Unlike least squares, this needs the rows."""

from collections.abc import Iterator

import numpy as np

from gdlab.capture.search.columns import ColumnPool
from gdlab.capture.search.gradients import LayoutGradients
from gdlab.capture.search.hints import clipping_of
from gdlab.capture.search.models import are_labels, clipping_noise, predictions_of, targets_of
from gdlab.capture.search.probe import Probe
from gdlab.capture.sink import Array

MOST_SCORES = 1_500_000  # layouts times steps times rows, in one round of tests
FEWEST_LAYOUTS = 8  # that are tried however many rows there are
MOST_LATE_ENTRIES = 16  # of a theta that is tested for an update that is not simultaneous


def label_columns(pool: ColumnPool) -> list[int]:
    """The columns that hold two classes. A few batches may show only one."""
    columns = []
    for number in pool.held:
        labels = np.concatenate(pool.versions[number])
        if are_labels(labels) and (np.ptp(labels) or not pool.is_fixed):
            columns.append(number)
    return columns


def layouts_with_labels(pool: ColumnPool, layouts: Array, steps: int) -> Array:
    """The likeliest of the layouts whose target holds two classes."""
    has_labels = (layouts[:, -1:] == np.array(label_columns(pool))).any(axis=1)
    most = max(FEWEST_LAYOUTS, MOST_SCORES // (steps * max(pool.rows)))
    return layouts[has_labels][:most]


class LogisticGradients(LayoutGradients):
    """Some layouts of one pool whose targets are labels, beside the path that theta took."""

    model = "logistic"

    def __init__(self, probe: Probe, pool: ColumnPool, layouts: Array, path: Array, precision: float) -> None:
        super().__init__(probe, pool, layouts, path, precision)
        self.clipping = clipping_of(probe)
        self.gradient = np.zeros_like(self.gradient)
        self.prediction_sum = np.zeros(self.gradient.shape[:2])
        for step, table, probabilities, labels in self.rows_at(self.theta):
            self.gradient[:, step] = self.of_features((probabilities - labels) @ table)
            self.prediction_sum[:, step] = probabilities.sum(axis=1)
            if self.clipping:
                self.noise[:, step] += self.of_features(clipping_noise(table, probabilities, self.clipping))

    def rows_at(self, thetas: Array) -> Iterator[tuple[int, Array, Array, Array]]:
        """For each step: its number, all the pool's columns, and each layout's probabilities and labels."""
        everything = list(range(len(self.pool.columns)))
        layout_numbers = np.arange(len(self.layouts))[:, None]
        for step, theta in enumerate(thetas):
            if step == 0 or not self.pool.is_fixed:
                table = np.nan_to_num(self.pool.matrix(everything, step), posinf=0, neginf=0)
                labels = targets_of(self.model, table.T[self.layouts[:, -1]])
            weights = np.zeros((len(self.layouts), len(everything)))
            np.add.at(weights, (layout_numbers, self.layouts[:, :-1]), theta)
            yield step, table, predictions_of(self.model, weights @ table.T), labels

    def of_features(self, by_column: Array) -> Array:
        """From a number for each layout and each of the pool's columns, those of the layout's own features."""
        return np.take_along_axis(by_column, self.layouts[:, :-1], axis=1)

    def error_bound_at(self, theta_size: Array) -> Array:
        score_bound = (self.x_lengths * theta_size).sum(axis=-1)
        return score_bound + np.sqrt(self.rows[:, 0])

    def sum_of_squares(self, theta: Array) -> Array:
        totals = [((probabilities - labels) ** 2).sum(axis=1) for _, _, probabilities, labels in self.rows_at(theta)]
        return np.array(totals).T

    def sum_of_losses(self, theta: Array) -> Array:
        totals = []
        for _, _, probabilities, labels in self.rows_at(theta):
            of_true_class = np.where(labels == 1, probabilities, 1 - probabilities)
            totals.append(-np.log(of_true_class).sum(axis=1))
        return np.array(totals).T

    def gradient_after(self, shift: Array) -> Array:
        gradient = np.zeros_like(self.gradient)
        thetas_by_step = np.broadcast_to(self.theta + shift, gradient.shape).swapaxes(0, 1)
        for step, table, probabilities, labels in self.rows_at(thetas_by_step):
            gradient[:, step] = self.of_features((probabilities - labels) @ table)
        return gradient

    def late_gradients(self) -> Iterator[Array]:
        if self.entries > MOST_LATE_ENTRIES:
            return
        entries = np.arange(self.entries)
        for comes_first in (np.less, np.greater):
            late = np.zeros_like(self.gradient)
            for entry in entries:
                thetas = np.where(comes_first(entries, entry), self.next_theta, self.theta)
                for step, table, probabilities, labels in self.rows_at(thetas):
                    late[:, step, entry] = self.of_features((probabilities - labels) @ table)[:, entry]
            yield late
