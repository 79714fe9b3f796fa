import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
w = -1.0
while w < 4:
    cost = np.mean((w * x - y) ** 2)
    w += 0.1
