from numpy import *
from matplotlib.pyplot import *

D = matrix("1000 2 200; 1500 3 300; 1800 3 350; 2400 4 450; 3000 4 500", dtype=float)
X = hstack([ones((5, 1)), (D[:, :2] - D[:, :2].mean(0)) / D[:, :2].std(0)])
y = D[:, 2]
theta = matrix(zeros((3, 1)))
J = zeros((1000, 1))
for k in arange(1000):
    temp = theta.copy()
    for j in range(3):
        temp[j] = theta[j] - .1 * 2 / 5 * X[:, j].T * (X * theta - y)
    theta = temp
    J[k] = mean(power(X * theta - y, 2))
print(theta); print("MSE", J[-1]); print("R2", 1 - J[-1] / var(y))
plot(J); xlabel("Iterations"); ylabel("J"); show()
