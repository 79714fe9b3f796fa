import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
w, b, history = 0.0, 0.0, []
for _ in range(30):
    error = w * x + b - y
    loss = np.mean(error**2)
    history.append(loss)
    dw = 2 * np.mean(error * x)
    db = 2 * np.mean(error)
    w -= 0.01 * dw
    b -= 0.01 * db  # step: b, w
