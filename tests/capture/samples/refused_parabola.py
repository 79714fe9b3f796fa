x = 10.0
for _ in range(50):
    x -= 0.1 * 2 * (x - 3)
