import numpy as np

x = np.array([-2.0, -1.0, 0.0, 1.0, 2.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
change = 1.0
b = w = 0.0
while change > 0.001:
    new_b = b - 0.1 * (w * x + b - y).mean()
    new_w = w - 0.1 * ((w * x + b - y) * x).mean()
    change = abs(new_w - w)
    b, w = new_b, new_w  # step: b, w
