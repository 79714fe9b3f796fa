import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
X, y = X.astype("float32"), y.astype("float32")
w, b = np.zeros(3, "float32"), np.float32(0)
for _ in range(400):
    error = X @ w + b - y
    w -= np.float32(0.1) * (X.T @ error) / 23
    b -= np.float32(0.1) * error.mean()  # step: b, w
