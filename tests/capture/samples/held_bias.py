import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
w = b = 0
for _ in range(30):
    error = w * x + b - y
    w -= 0.01 * (error * x).mean()
