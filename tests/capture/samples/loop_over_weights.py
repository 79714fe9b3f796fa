rows = [[1, 1.0, 2.0], [1, 2.0, 1.0], [1, 3.0, 5.0], [1, 4.0, 3.0]]
targets = [6.0, 6.5, 14.0, 12.5]
theta = [0, 0, 0]
for _ in range(60):
    errors = [sum(t * x for t, x in zip(theta, row)) - y for row, y in zip(rows, targets)]
    for j in range(3):
        theta[j] -= 0.01 * sum(e * row[j] for e, row in zip(errors, rows))
    print(end="")  # step: theta
