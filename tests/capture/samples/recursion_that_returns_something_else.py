import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])


def descend(w, b, left):
    error = w * x + b - y
    if not left:
        return round(w, 1), np.mean(error**2)
    w, b = w - 0.01 * (error * x).mean(), b - 0.01 * error.mean()  # step: b, w
    return descend(w, b, left - 1)


print(descend(0.0, 0.0, 30))
