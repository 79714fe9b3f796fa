import numpy as np


def standardize(X, ddof=0):
    """Return z-scores and the statistics used."""
    data = np.array(X, dtype=float)
    offset = data.mean(axis=0)
    unit = data.std(axis=0, ddof=ddof)
    data -= offset
    data /= np.where(unit == 0, 1.0, unit)
    return data, offset, unit


def add_bias(X, value=1.0):
    """Prepend a constant column."""
    return np.c_[np.repeat(value, len(X)), X]


def predict(X, theta):
    if np.shape(X)[1] != len(theta):
        raise ValueError("need one parameter per column")
    return np.asarray(X, dtype=float) @ theta


def cost(X, y, theta, squared=True):
    value = np.mean(np.power(predict(X, theta) - y, 2))
    return value if squared else np.sqrt(value)


def gradient(X, y, theta, l2=0.0):
    n_samples, n_features = np.shape(X)
    return 2 * X.T @ (predict(X, theta) - y) / n_samples + 2 * l2 * theta


def gradient_descent(X, y, theta, alpha=0.1, iterations=1000, verbose=True):
    """Batch gradient descent."""
    params = np.array(theta, dtype=float)
    record = []
    for step in range(iterations):
        record.append(cost(X, y, params))
        params -= alpha * gradient(X, y, params)
        if verbose:
            print(f"{step:5d}  {record[-1]:.4f}")
    return params, record


def r2_score(y, y_pred):
    unexplained = np.mean(np.power(y - y_pred, 2))
    return 1 - unexplained / np.var(y)


def fit_and_evaluate(X, y, alpha=0.1, iterations=1000, plot=True):
    """Scale, train and score."""
    features, offset, unit = standardize(X)
    features = add_bias(features)
    params, record = gradient_descent(features, y, np.zeros(features.shape[1]), alpha, iterations)
    if plot:
        import matplotlib.pyplot as plt
        plt.plot(record)
        plt.xlabel("Iterations")
        plt.ylabel("Cost")
        plt.show()
    score = r2_score(y=y, y_pred=predict(features, params))
    return params, cost(features, y, params), score
