import matplotlib.pyplot as plt
from statistics import mean, pstdev


class Dual:
    def __init__(self, v, d=0.0):
        self.v, self.d = v, d

    def __add__(self, o):
        o = o if isinstance(o, Dual) else Dual(o)
        return Dual(self.v + o.v, self.d + o.d)

    __radd__ = __add__

    def __mul__(self, o):
        o = o if isinstance(o, Dual) else Dual(o)
        return Dual(self.v * o.v, self.v * o.d + self.d * o.v)


cols = [[1000, 1500, 1800, 2400, 3000], [2, 3, 3, 4, 4]]
y = [200, 300, 350, 450, 500]
rows = list(zip([1] * 5, *[[(v - mean(c)) / pstdev(c) for v in c] for c in cols]))


def cost(t, k):
    t = [Dual(v, float(j == k)) for j, v in enumerate(t)]
    es = [sum(a * x for a, x in zip(t, r)) + -p for r, p in zip(rows, y)]
    return sum(e * e for e in es) * 0.2


theta, hist = [0, 0, 0], []
for _ in range(1000):
    hist.append(cost(theta, 0).v)
    theta = [theta[k] - 0.1 * cost(theta, k).d for k in range(3)]
print(theta, cost(theta, 0).v, 1 - cost(theta, 0).v / pstdev(y) ** 2)
plt.plot(hist); plt.xlabel("iter"); plt.ylabel("cost")
