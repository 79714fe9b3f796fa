name: house_sales
title: Features from a table of sales
tasks:
  remove_outliers:
    args: [data, variable, lower, upper]
    call: remove_outliers(data, variable, lower=lower, upper=upper)
  add_total_bedrooms: {args: [data]}
  find_expensive_neighborhoods:
    args: [data, n]
    call: set(find_expensive_neighborhoods(data, n, np.median))
  add_in_expensive_neighborhood: {args: [data, neighborhoods]}
cases:
  six-sales:
    inputs:
      data: {table: sales.csv, index: [0, 2, 3, 7, 8, 11]}
      variable: Sale Price
      lower: 100000
      upper: 400000
      n: 2
      neighborhoods: {literal: "[12, 40]"}
  on-the-bounds:
    like: six-sales
    inputs: {lower: 95000, upper: 310000}
    tasks: [remove_outliers]
    points: 0.25
