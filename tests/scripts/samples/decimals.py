from decimal import Decimal as D

import matplotlib.pyplot as plt

cols = [[D(v) for v in c] for c in ([1000, 1500, 1800, 2400, 3000], [2, 3, 3, 4, 4])]
y = [200, 300, 350, 450, 500]
scaled = []
for c in cols:
    m = sum(c) / 5
    s = (sum((v - m) ** 2 for v in c) / 5).sqrt()
    scaled.append([(v - m) / s for v in c])
X = [[D(1), a, b] for a, b in zip(*scaled)]
theta, costs, rate = [D(0)] * 3, [], D("0.1")
for _ in range(1000):
    e = [sum(t * x for t, x in zip(theta, r)) - p for r, p in zip(X, y)]
    costs.append(sum(v * v for v in e) / 5)
    theta = [t - rate * 2 * sum(v * r[j] for v, r in zip(e, X)) / 5 for j, t in enumerate(theta)]
print([f"{t:.4f}" for t in theta], f"MSE {costs[-1]:.4f}", f"R2 {1 - costs[-1] / 11400:.4f}")
plt.plot(costs); plt.xlabel("Iteration"); plt.ylabel("Cost")
