import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

houses = pd.read_csv(io.StringIO("size,bedrooms,price\n1000,2,200\n1500,3,300\n1800,3,350\n2400,4,450\n3000,4,500"))
features = houses[["size", "bedrooms"]]
scaled = (features - features.mean()) / features.std(ddof=0)
scaled.insert(0, "bias", 1.0)
A, price = scaled.to_numpy(), houses["price"].to_numpy()
coef = np.zeros(3)
log = []
for i in range(1000):
    miss = A @ coef - price
    log.append(np.mean(miss**2))
    coef = coef - 0.1 * 2 * A.T @ miss / len(houses)
houses["predicted"] = A @ coef
squared = (houses.predicted - houses.price) ** 2
print(pd.Series(coef, index=scaled.columns))
print(pd.DataFrame({"MSE": [squared.mean()], "R2": [1 - squared.mean() / houses.price.var(ddof=0)]}))
pd.Series(log).plot(xlabel="Iteration", ylabel="Cost")
plt.show()
