from sibling_descent import descend

xs = [1.0, 2.0, 3.0, 4.0, 5.0]
ys = [3.1, 4.9, 7.2, 8.8, 11.3]
print(descend(xs, ys))
