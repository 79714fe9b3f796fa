"""A script exercise asks for plain least squares. What `gdlab trace` recognises besides does not pass for it."""

import pytest

UPDATE = "theta = theta - learning_rate * gradient"
LOOP = "for i in range(iterations):"
OTHERS = {
    "ridge": [(UPDATE, "theta = theta - learning_rate * (gradient + 0.05 * theta)")],
    "momentum": [(LOOP, f"v = 0\n{LOOP}"), (UPDATE, "v = 0.9 * v + gradient; theta = theta - learning_rate * v")],
    "logistic": [(UPDATE, "theta = theta - learning_rate * X.T @ (1 / (1 + np.exp(-X @ theta)) - (y > y.mean()))")],
}


@pytest.mark.parametrize("name", OTHERS)
def test_another_method_fails_the_descent(mark, name):
    assert mark(*OTHERS[name]).statuses["descent"] == "failed"
