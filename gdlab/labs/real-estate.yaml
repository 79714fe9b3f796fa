# Three points on one line, so the best cost is 0. Each step multiplies the cost by 0.99².
features: [size]
target: price
X: [[1000], [1500], [2000]]
y: [300, 450, 600]
scale: true
start: [0.7237235387401597, 0.5]
alpha: 0.01
iterations: 500
convention: 1/n
cost_history: before
notes:
  - The lab sheet starts at random and prints only its costs. This start, inferred from them, gives the same costs.
