"""Predict a house's price from its size and bedrooms, in one script."""

import matplotlib.pyplot as plt
import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])  # size, bedrooms
y = np.array([200, 300, 350, 450, 500])  # price, in thousands

# TODO: scale each feature to mean 0 and deviation 1, and add a column of ones

# TODO: from theta = 0, take 1000 steps at a rate of 0.1, and note the cost at each

# TODO: work out the MSE and R² of the final theta, and print all three

# TODO: plot the cost against the iteration, and label both axes
