xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]
w = b = i = 0
for _ in range(40):
    error = w * xs[i] + b - ys[i]
    w, b = w - 0.01 * error * xs[i], b - 0.01 * error  # step: b, w
    i = (i + 1) % 5
