import numpy as np


def _avg(values):
    return np.sum(values, axis=0) / len(values)


def _mean_square(values):
    values = np.asarray(values, dtype=float)
    return np.sum(values ** 2, axis=0) / values.shape[0]


def _residuals(X, y, theta):
    return X @ theta - y


def standardize(X):
    centre = _avg(X)
    width = np.sqrt(_mean_square(X - centre))
    return (X - centre) / width, centre, width


def add_bias(X):
    return np.column_stack([np.full(len(X), 1.0), X])


def predict(X, theta):
    return X @ theta


def cost(X, y, theta):
    return round(float(_mean_square(_residuals(X, y, theta))), 2)


def gradient(X, y, theta):
    return 2 * _avg(X * _residuals(X, y, theta).reshape(-1, 1))


def gradient_descent(X, y, theta, alpha, iterations):
    path = [np.array(theta, dtype=float)]
    for _ in range(iterations):
        path.append(path[-1] - alpha * gradient(X, y, path[-1]))
    return path[-1], [cost(X, y, p) for p in path[:-1]]


def r2_score(y, y_pred):
    return 1 - np.mean((y - y_pred) ** 2) / np.var(y)


def fit_and_evaluate(X, y, alpha, iterations):
    inputs = add_bias(standardize(X)[0])
    start = np.zeros(inputs.shape[1])
    theta, curve = gradient_descent(inputs, y, start, alpha, iterations)
    return theta, cost(inputs, y, theta), r2_score(y, predict(inputs, theta))
