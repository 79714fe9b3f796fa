import matplotlib.pyplot as plt
import numpy as np
from rates import TAX


def with_tax(prices):
    # TODO: add the tax
    raise NotImplementedError


class Till:
    def total(self, prices):
        # TODO: add them up, with the tax
        raise NotImplementedError


def any_cheaper(prices, limit):
    # TODO: find any price below the limit
    raise NotImplementedError


def descend(X, y, theta, alpha, iterations):
    # TODO: take the steps
    raise NotImplementedError


def draw(prices):
    # TODO: plot them
    raise NotImplementedError


def largest(sales):
    # TODO: find the largest price in the table
    raise NotImplementedError


# TODO: set dearest to the highest price in prices.csv
raise NotImplementedError
