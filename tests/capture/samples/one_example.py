size, price = 1.5, 1
w, b, rate = 2.0, 0.0, 0.05
for _ in range(12):
    miss = w * size + b - price
    w, b = w - rate * 2 * miss * size, b - rate * 2 * miss  # step: b, w
