import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
x[2] = np.nan
w = 0.0
for _ in range(30):
    w -= 0.01 * np.mean((w * x - y) * x)
