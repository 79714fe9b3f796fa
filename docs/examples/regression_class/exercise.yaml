# yaml-language-server: $schema=../../schemas/exercise.json
name: mylinearregression
title: A class for linear regression
tasks:
  MyLinearRegression.predict_:
    args: [thetas, x]
    call: MyLinearRegression(thetas).predict_(x)
  MyLinearRegression.loss_elem_:
    args: [thetas, y, y_hat]
    call: MyLinearRegression(thetas).loss_elem_(y, y_hat)
  MyLinearRegression.loss_:
    args: [thetas, y, y_hat]
    call: MyLinearRegression(thetas).loss_(y, y_hat)
  MyLinearRegression.fit_:
    args: [thetas, x, y, alpha, max_iter]
    call: |
      model = MyLinearRegression(thetas, alpha, max_iter)
      model.fit_(x, y)
      model.thetas if hasattr(model, "thetas") else model.theta
    role: loop
    points: 2
cases:
  four-rows:
    inputs:
      thetas: [[1.0], [0.5], [-2.0]]
      x: [[1.0, 2.0], [3.0, 0.5], [-1.0, 1.5], [2.0, -1.0]]
      y: [[2.0], [4.5], [-1.0], [3.0]]
      y_hat: [[1.5], [5.0], [1.0], [3.25]]
      alpha: 0.05
      max_iter: 3
