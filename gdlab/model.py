"""The labs' cost and gradient as plain functions of X, y and theta, to check your own against."""

from gdlab.core.objective import Array, LeastSquares


def cost(X: Array, y: Array, theta: Array) -> float:
    """J = (1/n) Σ error², with no factor of ½."""
    return LeastSquares().cost_at(X, y, theta)


def gradient(X: Array, y: Array, theta: Array) -> Array:
    """∇J = (2/n) Xᵀ(Xθ − y): each error, weighted by the feature that its parameter multiplies."""
    return LeastSquares().gradient_at(X, y, theta)
