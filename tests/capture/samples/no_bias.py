xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]
w = 1.0
for _ in range(60):
    w -= 0.01 * sum(2 * x * (x * w - y) for x, y in zip(xs, ys)) / len(xs)  # step: w
