import numpy as np

x = np.array([-2.0, -1.0, 0.0, 1.0, 2.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
previous = 1000.0
b = w = 0.0
for _ in range(30):
    w, b = w - 0.1 * ((w * x + b - y) * x).mean(), b - 0.1 * (w * x + b - y).mean()  # step: b, w
    if previous < np.abs(w * x + b - y).sum():
        break
    previous = np.abs(w * x + b - y).sum()
