# Small enough to follow by hand. Ten steps are far too few, and that is the lesson.
features: [size]
target: price
X: [[1], [2], [3]]
y: [300, 550, 760]
scale: false
start: [0, 1]
alpha: 0.01
iterations: 10
convention: 2/n
cost_history: none
