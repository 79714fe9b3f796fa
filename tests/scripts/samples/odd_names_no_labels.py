from numpy import *
from matplotlib.pyplot import *
a = array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]], float)
b = array([200, 300, 350, 450, 500], float)
c = hstack([ones((5, 1)), (a - a.mean(0)) / a.std(0)])
d = zeros(3)
e = []
for f in range(1000):
    d -= 0.1 * 2 / 5 * (c @ d - b) @ c
    e.append(((c @ d - b) ** 2).mean())
print(d)
print(e[-1])
print(1 - e[-1] / b.var())
plot(e)
xlabel("step")
ylabel("J")
