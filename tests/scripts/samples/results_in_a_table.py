import matplotlib.pyplot as plt
import pandas as pd


def run():
    df = pd.DataFrame({"size": [1000, 1500, 1800, 2400, 3000], "beds": [2, 3, 3, 4, 4]})
    price = pd.Series([200, 300, 350, 450, 500])
    z = ((df - df.mean()) / df.std(ddof=0)).assign(one=1.0)
    w = pd.Series(0.0, index=z.columns)
    rows = []
    for k in range(1000):
        e = z.dot(w) - price
        rows.append({"iteration": k, "cost": (e**2).mean()})
        w -= 0.1 * 2 * z.mul(e, axis=0).mean()
    e = z.dot(w) - price
    print(w.to_frame("theta"))
    print(pd.DataFrame({"MSE": [(e**2).mean()], "R2": [1 - (e**2).mean() / price.var(ddof=0)]}).to_string(index=False))
    pd.DataFrame(rows).plot(x="iteration", y="cost", ylabel="cost")
    plt.show()


run()
