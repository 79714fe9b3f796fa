xs, ys = [1, 2, 3], [1, 2, 3]
w = 4.0
for _ in range(20):
    w -= 0.01 * sum((w * x - y) * x for x, y in zip(xs, ys))  # step: w
