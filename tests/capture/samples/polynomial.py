import numpy as np

x = np.linspace(-3, 3, 200)
y = np.sin(x)
a, b, c, d = 0.3, -0.2, 0.1, 0.4
for _ in range(100):
    slope = 2.0 * (a + b * x + c * x**2 + d * x**3 - y)
    a -= 1e-5 * slope.sum()
    b -= 1e-5 * (slope * x).sum()
    c -= 1e-5 * (slope * x**2).sum()
    d -= 1e-5 * (slope * x**3).sum()  # step: a, b, c, d
