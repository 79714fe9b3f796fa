import matplotlib.pyplot as plt
import numpy as np
from rates import TAX


def with_tax(prices):
    # BEGIN SOLUTION: add the tax
    secret_factor = 1 + TAX
    return prices * secret_factor
    # END SOLUTION


class Till:
    def total(self, prices):
        # BEGIN SOLUTION: add them up, with the tax
        return with_tax(prices).sum()
        # END SOLUTION


def any_cheaper(prices, limit):
    # BEGIN SOLUTION: find any price below the limit
    return prices[prices < limit][0]
    # END SOLUTION


def descend(X, y, theta, alpha, iterations):
    # BEGIN SOLUTION: take the steps
    for secret_step in range(iterations):
        theta = theta - alpha * 2 / len(y) * X.T @ (X @ theta - y)
    return theta
    # END SOLUTION


def draw(prices):
    # BEGIN SOLUTION: plot them
    plt.plot(with_tax(prices))
    plt.xlabel("Item")
    plt.ylabel("Price")
    # END SOLUTION


def largest(sales):
    # BEGIN SOLUTION: find the largest price in the table
    return sales["price"].max()
    # END SOLUTION


# BEGIN SOLUTION: set dearest to the highest price in prices.csv
dearest = np.loadtxt("prices.csv").max()
# END SOLUTION
