import numpy as np
from matplotlib import pyplot

bedrooms = np.array([3, 2, 4, 3, 4])
size = np.array([1800, 1000, 3000, 1500, 2400])
price = np.array([350, 200, 500, 300, 450])
M = np.column_stack([(bedrooms - bedrooms.mean()) / bedrooms.std(), (size - size.mean()) / size.std(), np.ones(5)])
beta = np.zeros(3)
costs = [np.mean((M @ beta - price) ** 2)]
k = 0
while k < 1000:
    beta = beta - 0.1 * (2 / 5) * M.T @ (M @ beta - price)
    costs.append(np.mean((M @ beta - price) ** 2))
    k += 1
print({"beta": beta, "mse": costs[-1], "r2": 1 - costs[-1] / price.var()})
pyplot.plot(costs)
pyplot.xlabel("Number of iterations")
pyplot.ylabel("Cost J(θ)")
