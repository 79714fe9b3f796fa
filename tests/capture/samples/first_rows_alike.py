points = [(3.0, 2.0)] * 8 + [(2.0, 4.0), (5.0, 7.0), (4.0, 9.0)]
w = b = 0.0
for _ in range(5):
    for x, y in points:
        error = w * x + b - y
        w, b = w - 0.01 * error * x, b - 0.01 * error  # step: b, w
