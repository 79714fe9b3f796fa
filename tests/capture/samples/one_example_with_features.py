house, price = [1.2, 3.0, 0.5], 4.0
weights = [0.1, 0.2, 0.3]
for _ in range(12):
    miss = sum(w * x for w, x in zip(weights, house)) - price
    weights = [w - 0.01 * miss * x for w, x in zip(weights, house)]  # step: weights
