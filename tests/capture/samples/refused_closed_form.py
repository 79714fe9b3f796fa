xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]
top = bottom = 0
for x, y in zip(xs, ys):
    top += (x - 3) * (y - 7.06)
    bottom += (x - 3) ** 2
print(top / bottom)
