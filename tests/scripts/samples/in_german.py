import matplotlib.pyplot as plt
import numpy as np


def komma(zahl):
    return f"{zahl:.3f}".replace(".", ",")


def haupt():
    X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    X = np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)]
    gewichte, kosten = np.zeros(3), []
    for _ in range(1000):
        fehler = X @ gewichte - y
        kosten.append(np.mean(fehler**2))
        gewichte = gewichte - 0.1 * 2 * X.T @ fehler / 5
    mqf = np.mean((X @ gewichte - y) ** 2)
    print("Gewichte:", "; ".join(map(komma, gewichte)))
    print("Mittlerer quadratischer Fehler:", komma(mqf))
    print("Bestimmtheitsmaß:", komma(1 - mqf / y.var()))
    plt.plot(kosten)
    plt.xlabel("Schritt")
    plt.ylabel("Kosten")


haupt()
