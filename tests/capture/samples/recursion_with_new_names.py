import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])


def descend(w, b, left):
    error = w * x + b - y
    new_w, new_b = w - 0.01 * (error * x).mean(), b - 0.01 * error.mean()  # step: new_b, new_w
    if left == 1:
        return new_b, new_w
    return descend(new_w, new_b, left - 1)


print(descend(0.0, 0.0, 30))
