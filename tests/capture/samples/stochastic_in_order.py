dataset = [[1, 1], [2, 3], [4, 3], [3, 2], [5, 5]]


def predict(row, coefficients):
    total = coefficients[0]
    for i in range(len(row) - 1):
        total += coefficients[i + 1] * row[i]
    return total


coef = [0.0, 0.0]
for _ in range(30):
    sum_error = 0
    for row in dataset:
        error = predict(row, coef) - row[-1]
        sum_error += error**2
        coef[0] = coef[0] - 0.001 * error
        for i in range(len(row) - 1):
            coef[i + 1] = coef[i + 1] - 0.001 * error * row[i]
        print(end="")  # step: coef
