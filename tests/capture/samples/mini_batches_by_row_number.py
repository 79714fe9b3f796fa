xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]
w = b = 0
for k in range(30):
    rows = [k % 5, (k + 2) % 5]
    dw = db = 0
    for i in rows:
        dw += (w * xs[i] + b - ys[i]) * xs[i]
        db += w * xs[i] + b - ys[i]
    w, b = w - 0.01 * dw, b - 0.01 * db  # step: b, w
