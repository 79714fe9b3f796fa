mistakes:
  tax-taken-off:
    message: The tax is taken off.
    changes:
      - {in: with_tax, replace: secret_factor = 1 + TAX, with: secret_factor = 1 - TAX}
