import matplotlib.pyplot as plt
import numpy as np


def scale(features):
    return (features - features.mean(axis=0)) / (features.std(axis=0) + 1e-8)


def loss(A, t, w):
    return np.mean((A @ w - t) ** 2)


def train(A, t, lr=1e-1, epochs=1_000):
    w = np.zeros(A.shape[1])
    losses = np.zeros(epochs)
    for epoch in range(epochs):
        w = w - lr * 2 * A.T @ (A @ w - t) / len(t)
        losses[epoch] = loss(A, t, w)
        if epoch % 100 == 0:
            print(f"epoch {epoch}: MSE = {losses[epoch]:.4f}")
    return w, losses


def main():
    features = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    t = np.array([200, 300, 350, 450, 500])
    A = np.insert(scale(features), 0, 1, axis=1)
    w, losses = train(A, t)
    assert loss(A, t, w) < 100
    fig, ax = plt.subplots(figsize=(6, 4))
    ax.semilogy(np.arange(1, 1001), losses)
    ax.set(xlabel="Epoch", ylabel="Loss", title="Training")
    fig.tight_layout()
    fig.savefig("plots/loss.png", dpi=300)
    plt.close(fig)
    print("Parameters")
    for name, value in zip(["intercept", "size", "bedrooms"], w):
        print(f"  {name:<10} {value:8.2f}")
    print(f"Mean squared error: {loss(A, t, w):.2f}")
    print(f"RMSE: {loss(A, t, w) ** 0.5:.2f}")
    print(f"R-squared: {1 - loss(A, t, w) / t.var():.2%}")


if __name__ == "__main__":
    main()
