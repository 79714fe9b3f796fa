def descend(xs, ys):
    w = b = 0
    for _ in range(40):
        errors = [w * x + b - y for x, y in zip(xs, ys)]
        w -= 0.01 * sum(e * x for e, x in zip(errors, xs))
        b -= 0.01 * sum(errors)  # step: b, w
    return w, b
