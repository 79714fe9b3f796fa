xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]
w, b, epoch = 0.5, 0.0, 0
while epoch < 150:
    dw = db = 0
    for i in range(len(xs)):
        dw += (w * xs[i] + b - ys[i]) * xs[i]
        db += w * xs[i] + b - ys[i]
    w -= 0.02 * dw / len(xs)
    b -= 0.02 * db / len(xs)  # step: b, w
    epoch += 1
