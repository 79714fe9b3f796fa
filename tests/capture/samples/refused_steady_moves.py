w = b = 0.0
dw, db = -25.3, -7.1
for _ in range(20):
    w, b = w - 0.01 * dw, b - 0.01 * db
