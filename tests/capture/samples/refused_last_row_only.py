points = [(1.0, 3.1), (2.0, 4.9), (3.0, 7.2)]
w = b = 0.0
for _ in range(20):
    for x, y in points:
        dw, db = (w * x + b - y) * x, w * x + b - y
    w, b = w - 0.01 * dw, b - 0.01 * db
