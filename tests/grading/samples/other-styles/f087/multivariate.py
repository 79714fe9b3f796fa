from functools import reduce
import numpy as np

standardize = lambda X: ((X - X.mean(0)) / X.std(0), X.mean(0), X.std(0))
add_bias = lambda X: np.pad(X, ((0, 0), (1, 0)), constant_values=1)
predict = lambda X, theta: (X * theta).sum(1)
cost = lambda X, y, theta: ((predict(X, theta) - y) ** 2.0).mean()
gradient = lambda X, y, theta: (predict(X, theta) - y) ** 2 @ X * 2 / y.size
r2_score = lambda y, y_pred: 1 - ((y - y_pred) ** 2).sum() / ((y - y.mean()) ** 2).sum()

def gradient_descent(X, y, theta, alpha, iterations):
    step = lambda s, _: (s[0] + alpha * gradient(X, y, s[0]), s[1] + [cost(X, y, s[0])])
    return reduce(step, range(iterations), (theta * 1.0, []))

def fit_and_evaluate(X, y, alpha, iterations):
    B = add_bias(standardize(X)[0])
    t, h = gradient_descent(B, y, np.zeros(len(B.T)), alpha, iterations)
    return t, cost(B, y, t), r2_score(y, predict(B, t))
