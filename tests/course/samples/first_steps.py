"""Plain loops and lists, with the error the other way round."""


def misses(X, y, theta):
    return [target - sum(x * t for x, t in zip(row, theta)) for row, target in zip(X, y)]


def cost(X, y, theta):
    total = 0
    for miss in misses(X, y, theta):
        total += miss * miss
    return total / len(y)


def update(X, y, theta, alpha):
    moved = list(theta)
    for row, miss in zip(X, misses(X, y, theta)):
        for j, x in enumerate(row):
            moved[j] += 2 * alpha * miss * x / len(X)
    return moved


def r2_score(y, y_pred):
    mean = sum(y) / len(y)
    spread = sum((a - mean) ** 2 for a in y)
    left = sum((a - b) ** 2 for a, b in zip(y, y_pred))
    return (spread - left) / spread
