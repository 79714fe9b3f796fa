xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]
w = b = dw = db = 0
for _ in range(30):
    for x, y in zip(xs, ys):
        dw += (w * x + b - y) * x / 5
        db += (w * x + b - y) / 5
    w, b = w - 0.01 * dw, b - 0.01 * db  # step: b, w
    cost = sum((w * x + b - y) ** 2 for x, y in zip(xs, ys)) / 10
