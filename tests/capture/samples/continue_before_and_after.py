import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
w = b = 0.0
for i in range(60):
    if i % 7 == 3:
        continue
    error = w * x + b - y
    w, b = w - 0.05 * (error * x).mean(), b - 0.05 * error.mean()  # step: b, w
    if i % 10:
        continue
    print(i, w, b)
else:
    w = b = None
