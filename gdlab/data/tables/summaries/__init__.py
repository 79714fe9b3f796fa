"""Find the rows that sum up other rows. They are known by their values; a label only adds to the evidence."""
