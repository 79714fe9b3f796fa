import math

from matplotlib import pyplot

size = [1000, 1500, 1800, 2400, 3000]
beds = [2, 3, 3, 4, 4]
price = [200, 300, 350, 450, 500]


def standardise(v):
    m = sum(v) / 5
    s = math.sqrt((1 / 5) * sum((a - m) ** 2 for a in v))
    return [(a - m) / s for a in v]


x1, x2 = standardise(size), standardise(beds)
a = b = c = 0
J = []
count = 0
while count < 1000:
    da = db = dc = total = 0
    for u, v, p in zip(x1, x2, price):
        d = a + b * u + c * v - p
        da += d
        db += d * u
        dc += d * v
        total += d * d
    a = a - 0.1 * (2 / 5) * da
    b = b - 0.1 * (2 / 5) * db
    c = c - 0.1 * (2 / 5) * dc
    J.append((1 / 5) * total)
    count = count + 1
ssr = sum((a + b * u + c * v - p) ** 2 for u, v, p in zip(x1, x2, price))
print("price = " + str(round(a, 2)) + "+" + str(round(b, 2)) + "*x1+" + str(round(c, 2)) + "*x2")
print("mean square error is" + str((1 / 5) * ssr))
print("r square is" + str(round(1 - ssr / sum((p - 360) ** 2 for p in price), 2)))
pyplot.plot(J, "r.")
pyplot.xlabel("no. of iterations")
pyplot.ylabel("J(theta)")
pyplot.show()
