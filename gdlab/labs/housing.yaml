# Five houses, two features that move together.
features: [size, bedrooms]
target: price
X: [[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]]
y: [200, 300, 350, 450, 500]
scale: true
start: zeros
alpha: 0.1
iterations: 1000
convention: 2/n
cost_history: before
