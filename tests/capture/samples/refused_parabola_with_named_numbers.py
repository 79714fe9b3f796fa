steepness, centre, rate = 3.0, 6.0, 0.05
x = 0.0
for _ in range(20):
    x -= rate * 2 * steepness * (x - centre)
