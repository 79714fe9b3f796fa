# Exported from Colab
import numpy as np
import matplotlib.pyplot as plt

# In[1]:
def standardize(X):
    X_mean = np.mean(X, axis=0)
    X_std = np.std(X, axis=0)
    X = (X - X_mean) / X_std
    return X, X_mean, X_std

def add_bias(X):
    return np.hstack((np.ones((X.shape[0], 1)), X))

def predict(X, theta):
    return X.dot(theta)

# In[2]:
def cost(X, y, theta):
    y = y.astype(float)
    return np.mean((X.dot(theta) - y) ** 2)

def gradient(X, y, theta):
    return (2 / len(y)) * X.T.dot(X.dot(theta) - y)

# In[3]:
def gradient_descent(X, y, theta, alpha, iterations):
    n = len(y)
    cost_history = []
    for i in range(iterations):
        error = X.dot(theta) - y
        gradient = (2 / n) * X.T.dot(error)
        theta = theta - alpha * gradient
        cost = np.mean(error ** 2)
        cost_history.append(cost)
        if i % 200 == 0:
            print("iteration", i, "cost", cost)
    return theta, cost_history

def r2_score(y, y_pred):
    ss_res = np.sum((y - y_pred) ** 2)
    ss_tot = np.sum((y - np.mean(y)) ** 2)
    return 1 - (ss_res / ss_tot)

def fit_and_evaluate(X, y, alpha, iterations):
    X_s, X_mean, X_std = standardize(X)
    X_s = add_bias(X_s)
    theta, cost_history = gradient_descent(X_s, y, np.zeros(X_s.shape[1]), alpha, iterations)
    y_pred = predict(X_s, theta)
    mse = np.mean((y - y_pred) ** 2)
    return theta, mse, r2_score(y, y_pred)

# In[4]:
houses = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
prices = np.array([200, 300, 350, 450, 500])
learning_rate = 0.1
print(houses.shape, prices.shape)

# In[5]:
plt.scatter(houses[:, 0], prices)
plt.xlabel("Size")
plt.show()

# In[6]: the lab script, to compare
X = np.c_[np.ones(5), (houses - houses.mean(axis=0)) / houses.std(axis=0)]
theta = np.zeros(3)
for i in range(1000):
    error = X.dot(theta) - prices
    gradient = (2 / 5) * X.T.dot(error)
    theta = theta - learning_rate * gradient
    cost = np.mean(error ** 2)
print("Theta Values:", theta)
