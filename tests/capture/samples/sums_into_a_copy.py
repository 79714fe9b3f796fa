xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]
theta = [0, 0]
for _ in range(30):
    new = list(theta)
    for x, y in zip(xs, ys):
        error = theta[0] + theta[1] * x - y
        new[0] -= 1e-6 * error
        new[1] -= 1e-6 * error * x
    theta = new  # step: theta
