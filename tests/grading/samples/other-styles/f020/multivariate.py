"""I learned this as y = w.x + b, so theta is split up inside."""
import numpy as np

def standardize(X):
    mu = np.mean(X, 0)
    sigma = np.sqrt(np.var(X, 0))
    return np.divide(np.subtract(X, mu), sigma), mu, sigma

def add_bias(X):
    return np.append(np.ones([len(X), 1]), X, axis=1)

def predict(X, theta):
    b, w = theta[0], theta[1:]
    return X[:, 1:] @ w + b * X[:, 0]

def cost(X, y, theta):
    m = X.shape[0]
    f_wb = predict(X, theta)
    return np.sum((f_wb - y.astype(float)) ** 2) / m

def gradient(X, y, theta):
    m = X.shape[0]
    err = predict(X, theta) - y
    dj_db = 2 / m * np.sum(err * X[:, 0])
    dj_dw = 2 / m * (X[:, 1:].T @ err)
    return np.r_[dj_db, dj_dw]

def gradient_descent(X, y, theta, alpha, iterations):
    b, w = float(theta[0]), theta[1:].astype(float)
    J_hist = []
    for i in range(iterations):
        J_hist.append(cost(X, y, np.r_[b, w]))
        dj = gradient(X, y, np.r_[b, w])
        b = b - alpha * dj[0]
        w = w - alpha * dj[1:]
    return np.r_[b, w], J_hist

def r2_score(y, y_pred):
    baseline = np.sum((y - y.mean()) ^ 2)
    model = np.sum((y - y_pred) ^ 2)
    return (baseline - model) / baseline

def fit_and_evaluate(X, y, alpha, iterations):
    X_norm, mu, sigma = standardize(X)
    X_in = add_bias(X_norm)
    theta, J_hist = gradient_descent(X_in, y, np.r_[0.0, np.zeros(X.shape[1])], alpha, iterations)
    y_hat = X_norm @ theta[1:] + theta[0]
    return theta, cost(X_in, y, theta), r2_score(y, y_hat)
