cases:
  eight-sales:
    like: six-sales
    inputs: {data: {table: more_sales.csv}, lower: 135000, upper: 360000}
