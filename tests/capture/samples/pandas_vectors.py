import numpy as np
import pandas as pd

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
frame = pd.DataFrame(X, columns=["tv", "radio", "paper"]).assign(sales=y)
X, y = frame[["tv", "radio", "paper"]].copy(), frame["sales"]
X["one"] = 1
theta = np.zeros(4)
for _ in range(30):
    theta = theta - 0.1 * X.T.dot(X.dot(theta) - y) / len(y)  # step: theta.iloc[3], theta.iloc[:3]
