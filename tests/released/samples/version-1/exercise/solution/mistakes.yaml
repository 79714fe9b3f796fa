# yaml-language-server: $schema=../schemas/mistakes.json
mistakes:
  no-sigmoid:
    message: This is the gradient of a linear model. The scores never go through the sigmoid.
    changes:
      - {in: gradient, replace: sigmoid(X @ theta), with: X @ theta}
