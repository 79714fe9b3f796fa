points = {(1, 3.1), (2, 4.9), (3, 7.2), (4, 8.8)}
w = b = 0.0
for _ in range(30):
    errors = [(w * x + b - y, x) for x, y in points]
    w, b = w - 0.01 * sum(e * x for e, x in errors), b - 0.01 * sum(e for e, _ in errors)  # step: b, w
