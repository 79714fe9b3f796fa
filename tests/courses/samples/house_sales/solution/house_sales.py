import numpy as np


def remove_outliers(data, variable, lower=-np.inf, upper=np.inf):
    """Keep the rows whose value is above lower, and at most upper."""
    return data[(data[variable] > lower) & (data[variable] <= upper)]  # SOLUTION


def add_total_bedrooms(data):
    """Return a copy with the column Bedrooms, read from Description."""
    # BEGIN SOLUTION
    counts = data["Description"].str.extract(r"(\d+) of which are bedrooms", expand=False)
    return data.assign(Bedrooms=counts.astype(int))
    # END SOLUTION


def find_expensive_neighborhoods(data, n=3, metric=np.median):
    """Return the codes of the n neighborhoods with the highest metric of Log Sale Price."""
    # BEGIN SOLUTION
    by_code = data.groupby("Neighborhood Code")["Log Sale Price"].agg(metric)
    return [int(code) for code in by_code.nlargest(n).index]
    # END SOLUTION


def add_in_expensive_neighborhood(data, neighborhoods):
    """Add a column of 0 and 1."""
    # BEGIN SOLUTION
    data["in_expensive_neighborhood"] = data["Neighborhood Code"].isin(neighborhoods).astype(int)
    return data
    # END SOLUTION
