"""Read a typed formula: from its text, to a syntax tree, to its value on polynomials. Nothing in it is run."""
