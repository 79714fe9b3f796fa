"""One hidden layer, built from small parts."""
import numpy as np

LEAK = 0.1


def dense(inputs, weights, bias):
    return inputs @ weights + bias


def leaky_slope(Z):
    """Derivative of the activation."""
    result = np.ones_like(Z)
    result[Z <= 0] = LEAK
    return result


def sum_of_squares(values):
    return np.sum(values) ** 2


def layer_gradients(inputs, delta):
    count = inputs.shape[0]
    return inputs.T @ delta / count, np.sum(delta, axis=0) / count


def chunks(X, y, size):
    batches = []
    for first in range(0, len(y), size):
        batches.append((X[first:first + size], y[first:first + size]))
    return batches


def apply_step(model, grads, lr):
    updated = []
    for value, grad in zip(model, grads):
        updated.append(value - lr * grad)
    return updated


def predict(X, model):
    return forward(X, *model)[2]


def leaky_relu(Z, slope):
    return np.maximum(Z, 0) + slope * np.minimum(Z, 0)


def forward(X, W1, b1, w2, b2):
    Z = dense(X, W1, b1)
    H = leaky_relu(Z, LEAK)
    return Z, H, dense(H, w2, b2)


def half_mse(pred, y):
    return sum_of_squares(pred - y) / (2 * len(y))


def backward(X, y, W1, b1, w2, b2):
    Z, H, pred = forward(X, W1, b1, w2, b2)
    delta_out = pred - y
    delta_hidden = np.outer(delta_out, w2) * leaky_slope(Z)
    dw2, db2 = layer_gradients(H, delta_out)
    dW1, db1 = layer_gradients(X, delta_hidden)
    return dW1, db1, dw2, db2


def train(X, y, W1, b1, w2, b2, lr, epochs, batch_size):
    model = [W1, b1, w2, b2]
    batches = chunks(X, y, batch_size)
    losses = []
    for epoch in range(epochs):
        for X_part, y_part in batches:
            grads = backward(X_part, y_part, *model)
            model = apply_step(model, grads, lr)
        losses.append(half_mse(predict(X, model), y))
    return model[0], model[1], model[2], model[3], losses


def r_squared(X, y, W1, b1, w2, b2):
    pred = predict(X, [W1, b1, w2, b2])
    return 1 - sum_of_squares(y - pred) / sum_of_squares(y - np.mean(y))
