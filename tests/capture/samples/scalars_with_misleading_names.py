import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
m = c = 0
L = 0.01
for _ in range(200):
    J = y - (m * x + c)
    D_m = (-2 / len(x)) * sum(x * J)
    D_c = (-2 / len(x)) * sum(J)
    m = m - L * D_m
    c = c - L * D_c  # step: c, m
