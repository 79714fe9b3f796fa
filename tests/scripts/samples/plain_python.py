from statistics import mean, pstdev

import matplotlib.pyplot as plt

sizes = [1000, 1500, 1800, 2400, 3000]
rooms = [2, 3, 3, 4, 4]
prices = [200, 300, 350, 450, 500]
x1 = [(s - mean(sizes)) / pstdev(sizes) for s in sizes]
x2 = [(r - mean(rooms)) / pstdev(rooms) for r in rooms]
t0 = t1 = t2 = 0
rate = 0.1
seen = []
for step in range(1000):
    g0 = g1 = g2 = total = 0
    for i in range(5):
        e = t0 + t1 * x1[i] + t2 * x2[i] - prices[i]
        g0 += 2 * e / 5
        g1 += 2 * e * x1[i] / 5
        g2 += 2 * e * x2[i] / 5
        total += e * e
    t0, t1, t2 = t0 - rate * g0, t1 - rate * g1, t2 - rate * g2
    seen.append(total / 5)
left = sum((t0 + t1 * a + t2 * b - p) ** 2 for a, b, p in zip(x1, x2, prices))
print(f"price = {t0:.1f} + {t1:.1f} size + {t2:.1f} rooms")
print(f"The MSE is {left / 5:.1f} and R² is {1 - left / sum((p - mean(prices)) ** 2 for p in prices):.2f}.")
plt.plot(seen)
plt.xlabel("Steps")
plt.ylabel("Error")
plt.show()
