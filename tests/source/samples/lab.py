"""Régression linéaire: θ ← θ − α·∇J"""

import numpy as np


def predict(X, theta):
    """ŷ = Xθ"""
    return X @ theta


def cost(X, y, theta):
    """The mean squared error.

    No factor of ½.
    """
    error = predict(X, theta) - y
    return np.mean(error**2)


def gradient(X, y, theta):
    """Déjà dérivé."""
    error = predict(X, theta) - y
    return 2 / len(y) * X.T @ error


rate = 0.1
