import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
w = b = 0
error = w * x + b - y
for _ in range(20):
    w, b = w - 0.01 * (error * x).mean(), b - 0.01 * error.mean()  # step: b, w
