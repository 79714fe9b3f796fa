# I find lists easier to follow, so numpy is only used to hand things back
import math
import statistics
from numpy import array

def standardize(X):
    rows = [[float(v) for v in r] for r in X]
    cols = list(zip(*rows))
    means = [statistics.fmean(c) for c in cols]
    devs = [statistics.pstdev(c) for c in cols]
    out = [[(v - m) / s for v, m, s in zip(r, means, devs)] for r in rows]
    return array(out), array(means), array(devs)

def add_bias(X):
    return array([[1.0] + list(r) for r in X])

def predict(X, theta):
    return array([math.fsum(float(a) * float(t) for a, t in zip(r, theta)) for r in X])

def cost(X, y, theta):
    gaps = [p - t for p, t in zip(predict(X, theta), y)]
    return statistics.fmean([abs(g) for g in gaps])

def gradient(X, y, theta):
    gaps = [p - t for p, t in zip(predict(X, theta), y)]
    slopes = []
    for col in zip(*X):
        slopes.append(2 * sum(g * v for g, v in zip(gaps, col)) / len(gaps))
    return array(slopes)

def gradient_descent(X, y, theta, alpha, iterations):
    ws = [float(t) for t in theta]
    log = []
    for _ in range(iterations):
        log += [cost(X, y, array(ws))]
        ws = [w - alpha * s for w, s in zip(ws, gradient(X, y, array(ws)))]
    return array(ws), log

def r2_score(y, y_pred):
    ys = [float(v) for v in y]
    ps = [float(v) for v in y_pred]
    mid = statistics.fmean(ys)
    left = math.fsum((a - b) ** 2 for a, b in zip(ys, ps))
    whole = math.fsum((a - mid) ** 2 for a in ys)
    return 1 - left / whole

def fit_and_evaluate(X, y, alpha, iterations):
    table = add_bias(standardize(X)[0])
    ws = gradient_descent(table, y, array([0.0] * len(table[0])), alpha, iterations)[0]
    return ws, cost(table, y, ws), r2_score(y, predict(table, ws))
