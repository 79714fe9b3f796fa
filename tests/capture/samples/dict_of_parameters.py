import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
X, y = X.T, y.reshape(1, -1)
parameters = {"W": np.zeros((1, 3)), "b": 0.0}
for _ in range(80):
    dz = parameters["W"] @ X + parameters["b"] - y
    grads = {"W": dz @ X.T / 23, "b": dz.mean()}
    for key in parameters:
        parameters[key] = parameters[key] - 0.1 * grads[key]
    print(end="")  # step: parameters["b"], parameters["W"]
