# X'X and X'y never change, so work them out once.
import numpy as np

def standardize(X):
    m = X.mean(axis=0)
    cov = np.atleast_2d(np.cov(X, rowvar=False, bias=True))
    s = np.sqrt(np.diag(cov))
    return (X - m) @ np.diag(1 / s), m, s

def add_bias(X):
    return np.vstack([np.ones(len(X)), X.T]).T

def predict(X, theta):
    return theta @ X.T

def cost(X, y, theta):
    r = X @ theta - y * 1.0
    return r @ r / len(r)

def gradient(X, y, theta):
    return 2 * (X.T @ X @ theta - X.T @ y) / len(y)

def gradient_descent(X, y, theta, alpha, iterations):
    N = len(y)
    G, b = X.T @ X / N, X.T @ y / N
    t = theta + 0.0
    J = []
    for k in range(iterations):
        J.append(np.mean((X @ t - y) ** 2))
        t = t - 2 * alpha * (G @ t - b)
    return t, np.array(J)

def r2_score(y, y_pred):
    res = y - y_pred
    dev = y - y.mean()
    return 1 - (res @ res) / (dev @ dev)

def fit_and_evaluate(X, y, alpha, iterations):
    D = add_bias(standardize(X)[0])
    t = np.linalg.solve(D.T @ D, D.T @ y)
    mse = cost(D, y, t)
    return t, mse, 1 - mse / y.var()
