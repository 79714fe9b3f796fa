import pandas as pd

data = pd.DataFrame(
    {"name": list("abcde"), "age": [9, 7, 8, 6, 5], "hours": [1, 2, 3, 4, 5], "score": [3.1, 4.9, 7.2, 8.8, 11.3]}
)
m = b = 0
for _ in range(20):
    dm = db = 0
    for i in range(len(data)):
        x, y = data.iloc[i].hours, data.iloc[i].score
        dm += -2 / 5 * x * (y - (m * x + b))
        db += -2 / 5 * (y - (m * x + b))
    m, b = m - 0.01 * dm, b - 0.01 * db  # step: b, m
