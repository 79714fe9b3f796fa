import numpy as np


def step(b, m, points, rate):
    db = dm = 0
    for i in range(len(points)):
        x, y = points[i, 0], points[i, 1]
        db += -(2 / len(points)) * (y - (m * x + b))
        dm += -(2 / len(points)) * x * (y - (m * x + b))
    return [b - rate * db, m - rate * dm]


def run():
    points = np.array([[32.5, 31.7], [53.4, 68.8], [61.5, 62.6], [47.5, 71.5], [59.8, 87.2]])
    b = m = 0
    for _ in range(300):
        b, m = step(b, m, np.array(points), 0.0001)  # step: b, m


if __name__ == "__main__":
    run()
