import numpy as np
def standardize(X):
    return (X - X.mean(0)) / X.std(0), X.mean(0), X.std(0)
def add_bias(X):
    return np.c_[np.ones(len(X)), X]
def predict(X, theta):
    return X.dot(theta)
def cost(X, y, theta):
    return ((predict(X, theta) - y) ** 2).mean()
def gradient(X, y, theta):
    return 2 * (predict(X, theta) - y) @ X / len(y)
def gradient_descent(X, y, theta, alpha, iterations):
    history = []
    for _ in range(iterations):
        history.append(cost(X, y, theta))
        theta = theta - alpha * gradient(X, y, theta)
    return theta, history
def r2_score(y, y_pred):
    return 1 - ((y - y_pred) ** 2).mean() / y.var()
def fit_and_evaluate(X, y, alpha, iterations):
    A = add_bias(standardize(X)[0])
    theta = gradient_descent(A, y, np.zeros(A.shape[1]), alpha, iterations)[0]
    return theta, cost(A, y, theta), r2_score(y, predict(A, theta))
