from collections import defaultdict


class Noisy:
    @property
    def value(self):
        print("read")
        return [1, 2]


itself, forever, noisy, counts = [], range(10**30), Noisy(), defaultdict(int)
itself.append(itself)
ragged, upcoming = [[1, 2], [3], "four"], iter([0, 1, 2])
xs, ys = [1.0, 2.0, 3.0], [3.1, 4.9, 7.2]
w = 0
for i in forever:
    if i == 20:
        break
    if i < 0:
        print(noisy.value[0], counts[i], [xs[k] for k in upcoming])
    w -= 0.01 * sum((w * x - y) * x for x, y in zip(xs, ys))  # step: w
print(counts, list(upcoming))
