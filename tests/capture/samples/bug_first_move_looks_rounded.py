import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
w, b, costs = 0.0, 0.0, []
for _ in range(30):
    pred = w * x + b
    err = pred - 2 * x
    w, b = w - 0.01 * 2 * np.mean(err * x), b - 0.01 * 2 * np.mean(err)  # step: b, w
    costs.append(np.mean((pred - y) ** 2))
