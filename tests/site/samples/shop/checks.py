def is_cheaper(result, prices, limit):
    assert result in prices and result < limit, "It is not one of the prices below the limit."
