xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]


def cost(w, b):
    return sum((w * x + b - y) ** 2 for x, y in zip(xs, ys)) / 5


w = b = 0
for _ in range(30):
    dw, db = (cost(w + 1e-4, b) - cost(w, b)) / 1e-4, (cost(w, b + 1e-4) - cost(w, b)) / 1e-4
    w, b = w - 0.01 * dw, b - 0.01 * db  # step: b, w
