import logging
from dataclasses import dataclass, field

import matplotlib.pyplot as plt
import numpy as np

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
log = logging.getLogger("lab")


@dataclass
class Settings:
    eta: float = 1e-1
    epochs: int = 1_000


@dataclass
class Model:
    coef: np.ndarray
    losses: list = field(default_factory=list)

    def step(self, A, t, settings):
        residual = t - A @ self.coef
        self.losses.append(residual @ residual / len(t))
        self.coef = self.coef + settings.eta * 2 * A.T @ residual / len(t)


def main():
    F = np.array([[1000, 1500, 1800, 2400, 3000], [2, 3, 3, 4, 4]], float).T
    t = np.array([200, 300, 350, 450, 500], float)
    A = np.insert((F - F.mean(0)) / F.std(0), 0, 1, axis=1)
    model, settings = Model(np.zeros(3)), Settings()
    for epoch in range(1, settings.epochs + 1):
        model.step(A, t, settings)
        if epoch % 250 == 0:
            log.info("epoch %d: MSE %.3f", epoch, model.losses[-1])
    sse = ((t - A @ model.coef) ** 2).sum()
    log.info("coefficients %s", model.coef.round(3))
    log.info("MSE=%.3f R2=%.4f", sse / 5, 1 - sse / (5 * t.var()))
    fig, ax = plt.subplots()
    ax.semilogy(model.losses)
    ax.set(xlabel="epoch", ylabel="loss")
    fig.savefig("loss.png")
    plt.close(fig)


if __name__ == "__main__":
    main()
