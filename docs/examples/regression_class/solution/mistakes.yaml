mistakes:
  loss-not-halved:
    message: The loss is twice what it should be. This course divides by 2m.
    changes:
      - {in: MyLinearRegression.loss_, replace: mean() / 2, with: mean()}
