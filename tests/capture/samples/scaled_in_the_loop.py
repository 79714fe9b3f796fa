import numpy as np

size = np.array([850.0, 1200.0, 1900.0, 2400.0, 3100.0])
price = np.array([130.0, 170.0, 260.0, 300.0, 410.0])
w = b = 0.0
for _ in range(30):
    error = w * size / 1000 + b - np.log(price)
    w, b = w - 0.1 * (error * size / 1000).mean(), b - 0.1 * error.mean()  # step: b, w
