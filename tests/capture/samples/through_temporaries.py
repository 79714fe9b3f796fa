xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]
t0, t1 = 0, 0
for _ in range(100):
    temp0 = t0 - 0.003 * sum(t0 + t1 * x - y for x, y in zip(xs, ys))
    temp1 = t1 - 0.003 * sum((t0 + t1 * x - y) * x for x, y in zip(xs, ys))
    t0 = temp0
    t1 = temp1  # step: t0, t1
