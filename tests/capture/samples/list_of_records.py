houses = [
    {"size": 1.0, "rooms": 2, "price": 200},
    {"size": 1.5, "rooms": 3, "price": 300},
    {"size": 1.8, "rooms": 3, "price": 350},
    {"size": 2.4, "rooms": 5, "price": 450},
]
w2 = w1 = w0 = 0.0
for _ in range(70):
    errors = [w0 + w1 * h["size"] + w2 * h["rooms"] - h["price"] for h in houses]
    w0 -= 0.01 * sum(errors) / 4
    w1 -= 0.01 * sum(e * h["size"] for e, h in zip(errors, houses)) / 4
    w2 -= 0.01 * sum(e * h["rooms"] for e, h in zip(errors, houses)) / 4  # step: w0, w2, w1
