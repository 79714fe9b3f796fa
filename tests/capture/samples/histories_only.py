import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
ws, bs = [0.0], [0.0]
for _ in range(40):
    error = ws[-1] * x + bs[-1] - y
    ws.append(ws[-1] - 0.02 * np.mean(error * x))
    bs.append(bs[-1] - 0.02 * np.mean(error))  # step: bs[-1], ws[-1]
