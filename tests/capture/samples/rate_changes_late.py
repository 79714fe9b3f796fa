import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
w, b, rate = 0, 0, 0.001
for i in range(3000):
    if i == 2000:
        rate = 0.0005
    error = w * x + b - y
    w, b = w - rate * (error * x).mean(), b - rate * error.mean()  # step: b, w
