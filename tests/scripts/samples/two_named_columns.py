import matplotlib.pyplot as plt
import numpy as np

size = np.array([1000, 1500, 1800, 2400, 3000])
beds = np.array([2, 3, 3, 4, 4])
y = np.array([200, 300, 350, 450, 500])
t0 = t1 = t2 = 0
costs = []
for _ in range(1000):
    e = t0 + t1 * (size - size.mean()) / size.std() + t2 * (beds - beds.mean()) / beds.std() - y
    t0 -= 0.1 * 2 * e.mean()
    t1 -= 0.1 * 2 * (e * (size - size.mean()) / size.std()).mean()
    t2 -= 0.1 * 2 * (e * (beds - beds.mean()) / beds.std()).mean()
    costs.append((e**2).mean())
print(t0, t1, t2, "MSE", costs[-1], "R2", 1 - costs[-1] / y.var())
plt.plot(costs); plt.xlabel("Iteration"); plt.ylabel("Cost")
