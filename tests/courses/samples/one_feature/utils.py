import numpy as np


def load_data():
    table = np.loadtxt("data/shops.txt", delimiter=",")
    return table[:, 0], table[:, 1]
