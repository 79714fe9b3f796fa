"""Will a house sell within a month?

X is (n, d), with its column of ones. y and theta are flat, and each y is 0 or 1.
Your functions must work for any n and d, and leave their arguments unchanged.
"""

import numpy as np


def sigmoid(z):
    """Return σ(z) = 1 / (1 + exp(−z)), for each entry of the array z."""
    # TODO: turn the formula into NumPy
    raise NotImplementedError


def probability(X, theta):
    """Return a flat array with each row's probability that y is 1."""
    # TODO: work out each row's score, and squeeze it to between 0 and 1
    raise NotImplementedError


def log_loss(X, y, theta):
    """Return J = −(1/n) Σ [y·ln p + (1 − y)·ln(1 − p)], as one number."""
    # TODO: find each row's probability, then its loss, and take the mean
    raise NotImplementedError


def gradient(X, y, theta):
    """Return the derivative of the log loss by each theta, as a flat array."""
    # TODO: find the errors of the probabilities, weight each column by them, and average
    raise NotImplementedError


def gradient_descent(X, y, theta, alpha, iterations):
    """Return theta after `iterations` updates, and a list of the log loss before each update."""
    # TODO: repeat: record the log loss, then step against the gradient
    raise NotImplementedError


def classify(X, theta, threshold):
    """Return a flat array with 1 for each row whose probability is at least `threshold`, and 0 for the others."""
    # TODO: compare each probability with the threshold
    raise NotImplementedError


def accuracy(y, y_pred):
    """Return the share of the rows, from 0 to 1, whose predicted class is the true one."""
    # TODO: count the rows where the two agree
    raise NotImplementedError


if __name__ == "__main__":
    listings = np.loadtxt("listings.csv", delimiter=",", skiprows=1)
    features, y = listings[:, :2], listings[:, 2]

    def prepare(rows):
        """Scale the rows as the training rows are scaled, and add the ones."""
        scaled = (rows - features.mean(axis=0)) / features.std(axis=0)
        return np.column_stack([np.ones(len(rows)), scaled])

    X = prepare(features)
    theta, costs = gradient_descent(X, y, np.zeros(3), alpha=1, iterations=300)
    print(f"Log loss: {costs[0]:.4f} at the start, {log_loss(X, y, theta):.4f} at the end")
    print(f"theta: bias {theta[0]:.3f}, markup {theta[1]:.3f}, viewings {theta[2]:.3f}")
    print(f"Accuracy: {accuracy(y, classify(X, theta, 0.5)):.3f}")
    print(f"Accuracy of always saying 1: {accuracy(y, np.ones(len(y))):.3f}")

    new_listings = np.loadtxt("new_listings.csv", delimiter=",", skiprows=1)
    for (markup, viewings), p in zip(new_listings, probability(prepare(new_listings), theta)):
        print(f"Markup {markup:.0f}, {viewings:.0f} viewings: probability {p:.3f}")

    markups, sold = np.loadtxt("one_street.csv", delimiter=",", skiprows=1, unpack=True)
    street = np.column_stack([np.ones(len(sold)), (markups - markups.mean()) / markups.std()])
    for iterations in (100, 10000):
        theta, costs = gradient_descent(street, sold, np.zeros(2), alpha=1, iterations=iterations)
        share = accuracy(sold, classify(street, theta, 0.5))
        print(f"One street, {iterations} steps: accuracy {share:.0f}, weight of the markup {theta[1]:.2f}")
