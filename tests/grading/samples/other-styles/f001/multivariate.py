import numpy

def standardize(X):
    numRows = len(X)
    numCols = len(X[0])
    means = numpy.zeros(numCols)
    stds = numpy.zeros(numCols)
    result = numpy.zeros((numRows, numCols))
    c = 0
    while c < numCols:
        means[c] = sum(X[:, c]) / numRows
        variance = sum((X[:, c] - means[c]) ** 2) / numRows
        stds[c] = variance ** 0.5
        result[:, c] = (X[:, c] - means[c]) / stds[c]
        c += 1
    return result, means, stds

def add_bias(X):
    newRows = []
    while len(newRows) < len(X):
        newRows.append(numpy.append(1, X[len(newRows)]))
    return numpy.array(newRows)

def predict(X, theta):
    output = numpy.zeros(len(X))
    c = 0
    while c < len(theta):
        output += X[:, c] * theta[c]
        c += 1
    return output

def cost(X, y, theta):
    yHat = predict(X, theta)
    total = 0
    i = 0
    while i < len(y):
        squaredError = (yHat[i] - y[i]) ** 2
        total += squaredError
        i += 1
    return total / len(y)

def gradient(X, y, theta):
    yHat = predict(X, theta)
    partials = numpy.zeros(len(theta))
    j = 0
    while j < len(theta):
        i = 0
        while i < len(y):
            term = (yHat[i] - y[i]) * X[i][j]
            i += 1
            partials[j] += 2 * term / len(y)
        j += 1
    return partials

def gradient_descent(X, y, theta, alpha, iterations):
    costList = []
    count = 0
    while count < iterations:
        costList.append(cost(X, y, theta))
        theta = theta - alpha * gradient(X, y, theta)
        count += 1
    return theta, costList

def r2_score(y, y_pred):
    yMean = sum(y) / len(y)
    ssRes = ssTot = 0.0
    i = 0
    while i < len(y):
        ssRes += (y[i] - y_pred[0]) ** 2
        ssTot += (y[i] - yMean) ** 2
        i += 1
    return 1 - ssRes / ssTot

def fit_and_evaluate(X, y, alpha, iterations):
    scaledX, means, stds = standardize(X)
    finalX = add_bias(scaledX)
    startTheta = numpy.zeros(len(finalX[0]))
    finalTheta, costList = gradient_descent(finalX, y, startTheta, alpha, iterations)
    return finalTheta, cost(finalX, y, finalTheta), r2_score(y, predict(finalX, finalTheta))
