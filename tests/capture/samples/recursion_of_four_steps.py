import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])


def descend(model, left):
    error = model["w"] * x + model["b"] - y
    new = {"w": model["w"] - 0.01 * (error * x).mean(), "b": model["b"] - 0.01 * error.mean()}  # step: new["b"], new["w"]
    return descend(new, left - 1) if left else new


print(descend({"w": 0.0, "b": 0.0}, 3))
