sizes, prices = [850, 1200, 1900, 2400, 3100], [130, 170, 260, 300, 410]
w = b = 0.0
for _ in range(30):
    dw = db = 0
    for size, price in zip(sizes, prices):
        scaled = (size - min(sizes)) / max(sizes)
        dw += (w * scaled + b - price) * scaled
        db += w * scaled + b - price
    w, b = w - 0.1 * dw, b - 0.1 * db  # step: b, w
