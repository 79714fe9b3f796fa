import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
w = b = squares_w = squares_b = 0.0
for _ in range(30):
    dw = 2 * np.sum((w * x + b - y) * x)
    db = 2 * np.sum(w * x + b - y)
    squares_w += dw**2
    squares_b += db**2
    w -= 0.5 * dw / np.sqrt(squares_w)
    b -= 0.5 * db / np.sqrt(squares_b)  # step: b, w
