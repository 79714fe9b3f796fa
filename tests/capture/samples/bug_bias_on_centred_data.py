import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
x = (x - x.mean()) / x.std()
w = b = 0
for _ in range(30):
    w, b = w - 0.1 * np.mean((w * x + b - y) * x), b - 0.001 * np.mean((w * x + b - y) ** 3)  # step: b, w
