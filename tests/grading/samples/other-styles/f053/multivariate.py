"""Ported from my Octave notes."""
import numpy as np

def standardize(X):
    M = np.matrix(X, dtype=float)
    mu = M.mean(0)
    sigma = M.std(0)
    return ((M - mu) / sigma).A, mu.A1, sigma.A1

def add_bias(X):
    M = np.matrix(X)
    return np.bmat([[np.ones((M.shape[0], 1)), M]]).A

def predict(X, theta):
    return (np.matrix(X) * np.matrix(theta).T).A1

def cost(X, y, theta):
    m = len(y)
    E = np.matrix(X, dtype=float) * np.matrix(theta).T - np.matrix(y).T
    J = np.power(E, 2).sum() / m
    return float(J)

def gradient(X, y, theta):
    M = np.matrix(X, dtype=float)
    m, k = M.shape
    D = M * np.matrix(theta).T - np.matrix(y).T
    return (2 / m * (M.T * D)).A1

def gradient_descent(X, y, theta, alpha, iterations):
    T = np.matrix(theta, dtype=float).T
    J_history = np.zeros(iterations)
    for it in range(1, iterations + 1):
        J_history[it - 1] = cost(X, y, T.A1)
        T = T - alpha / len(y) * np.matrix(gradient(X, y, T.A1)).T
    return T.A1, J_history

def r2_score(y, y_pred):
    Y = np.matrix(y, dtype=float).T
    R = Y - np.matrix(y_pred).T
    C = Y - Y.mean()
    return 1 - (R.T * R).item() / (C.T * C).item()

def fit_and_evaluate(X, y, alpha, iterations):
    Xn, mu, sigma = standardize(X)
    A = add_bias(Xn)
    theta, J = gradient_descent(A, y, np.zeros(A.shape[1]), alpha, iterations)
    return theta, cost(A, y, theta), r2_score(y, predict(A, theta))
