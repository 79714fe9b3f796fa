xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]
w = b = 0


def train():
    global w, b
    errors = [w * x + b - y for x, y in zip(xs, ys)]
    w -= 0.01 * sum(e * x for e, x in zip(errors, xs))
    b -= 0.01 * sum(errors)  # step: b, w


for _ in range(40):
    train()
