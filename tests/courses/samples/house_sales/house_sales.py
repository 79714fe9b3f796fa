import numpy as np


def remove_outliers(data, variable, lower=-np.inf, upper=np.inf):
    """Keep the rows whose value is above lower, and at most upper."""
    # TODO
    raise NotImplementedError


def add_total_bedrooms(data):
    """Return a copy with the column Bedrooms, read from Description."""
    # TODO
    raise NotImplementedError


def find_expensive_neighborhoods(data, n=3, metric=np.median):
    """Return the codes of the n neighborhoods with the highest metric of Log Sale Price."""
    # TODO
    raise NotImplementedError


def add_in_expensive_neighborhood(data, neighborhoods):
    """Add a column of 0 and 1."""
    # TODO
    raise NotImplementedError
