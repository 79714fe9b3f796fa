# Model-written and model-labelled.
s001: {correct: false, mistakes: [{function: backward, lines: [52], note: "takes the hidden bias's gradient before the activation's slope"}]}
s002: {correct: false, mistakes: [{function: train, lines: [45, 46], note: "updates after the batch loop, with the last gradient alone"}]}
s003: {correct: false, mistakes: [{function: backward, lines: [31], note: "the slope is 1 + LEAK on the positive side"}, {function: r_squared, lines: [55], note: "returns the unexplained share"}]}
s004: {correct: false, mistakes: [{function: backward, lines: [14], note: "the helper's derivative is the slope times Z on the negative side"}]}
s005: {correct: false, mistakes: [{function: train, lines: [62, 63, 64], note: "updates the caller's weights in place"}]}
s006: {correct: false, mistakes: [{function: r_squared, lines: [31], note: "forgets that the loss is halved"}]}
s007: {correct: false, mistakes: [{function: train, lines: [39], note: "takes batch_size as the number of batches"}]}
s008: {correct: false, mistakes: [{function: train, lines: [62, 63, 64], note: "the position is not reset, so only the first epoch trains"}]}
s009: {correct: false, mistakes: [{function: train, lines: [72, 73], note: "records the loss after every batch"}]}
s010: {correct: true, mistakes: []}
s011: {correct: false, mistakes: [{function: train, lines: [60], note: "the batch number is used as the first row"}]}
s012: {correct: false, mistakes: [{function: forward, lines: [24], note: "adds the bias once for each feature"}]}
s013: {correct: false, mistakes: [{function: backward, lines: [43, 44, 45], note: "leaves out the activation's derivative"}]}
s014: {correct: false, mistakes: [{function: train, lines: [28], note: "returns the parameters as one list"}]}
s015: {correct: true, mistakes: []}
s016: {correct: false, mistakes: [{function: forward, lines: [9], note: "sums over the examples, not the units"}]}
s017: {correct: false, mistakes: [{function: backward, lines: [19], note: "averages errors that are already divided by n"}]}
s018: {correct: true, mistakes: []}
s019: {correct: false, mistakes: [{function: train, lines: [56], note: "rounds the number of batches down, dropping the last"}, {function: train, lines: [69, 70], note: "records the loss of the last batch only"}]}
s020: {correct: false, mistakes: [{function: half_mse, lines: [36], note: "missing brackets, so it multiplies by n"}]}
s021: {correct: false, mistakes: [{function: leaky_relu, lines: [8, 12], note: "no copy, so the caller's Z is changed"}]}
s022: {correct: false, mistakes: [{function: half_mse, lines: [24, 25], note: "the norm is not squared"}]}
s023: {correct: false, mistakes: [{function: half_mse, lines: [19], note: "the helper squares the sum"}]}
s024: {correct: true, mistakes: []}
s025: {correct: false, mistakes: [{function: forward, lines: [8], note: "the helper has the weights first, as for column vectors; raises"}]}
s026: {correct: false, mistakes: [{function: half_mse, lines: [29, 30], note: "a column of predictions broadcasts against flat y"}]}
s027: {correct: false, mistakes: [{function: train, lines: [40], note: "makes the batch, but takes the gradient on all rows"}]}
s028: {correct: false, mistakes: [{function: backward, lines: [36], note: "divides by the number of features"}]}
s029: {correct: false, mistakes: [{function: train, lines: [43], note: "records the loss before the epoch"}]}
s030: {correct: false, mistakes: [{function: leaky_relu, lines: [46], note: "subtracts the negative part, making it positive"}, {function: backward, lines: [61], note: "the error is target minus prediction"}]}
s031: {correct: false, mistakes: [{function: train, lines: [25], note: "always takes the gradient at the starting weights"}]}
s032: {correct: false, mistakes: [{function: train, lines: [30], note: "the helper takes a slice's end as included, and loses a row of each batch"}]}
s033: {correct: true, mistakes: []}
s034: {correct: true, mistakes: []}
s035: {correct: false, mistakes: [{function: leaky_relu, lines: [5], note: "Python's max on arrays; raises"}]}
s036: {correct: false, mistakes: [{function: leaky_relu, lines: [7], note: "uses the constant, not the slope passed in"}]}
s037: {correct: false, mistakes: [{function: backward, lines: [24, 25], note: "the errors are left flat, so the next line raises"}]}
s038: {correct: false, mistakes: [{function: backward, lines: [56], note: "the weights' gradient is assigned, so only the last row counts"}]}
s039: {correct: false, mistakes: [{function: train, lines: [45], note: "returns the starting weights"}]}
s040: {correct: false, mistakes: [{function: train, lines: [75], note: "throws away the updated parameters"}]}
s041: {correct: false, mistakes: [{function: train, lines: [29, 68, 71], note: "the batches are a generator, used up in the first epoch"}]}
s042: {correct: false, mistakes: [{function: backward, lines: [32], note: "the error is not sent back through w2"}]}
s043: {correct: false, mistakes: [{function: backward, lines: [24], note: "the helper sums the bias gradient over all units"}]}
s044: {correct: false, mistakes: [{function: forward, lines: [22], note: "the output layer reads Z, not H"}]}
s045: {correct: false, mistakes: [{function: forward, lines: [12, 16, 17], note: "the helper puts the ones first, but the biases are last"}]}
s046: {correct: false, mistakes: [{function: backward, lines: [29], note: "the output weights' gradient uses the pre-activations"}, {function: r_squared, lines: [51], note: "divides by the standard deviation"}]}
s047: {correct: false, mistakes: [{function: forward, lines: [10], note: "applies the activation to the output too"}]}
s048: {correct: false, mistakes: [{function: backward, lines: [18], note: "uses the derivative of the plain ReLU"}]}
s049: {correct: false, mistakes: [{function: r_squared, lines: [77], note: "keeps forward's whole tuple; the next line raises"}]}
s050: {correct: false, mistakes: [{function: forward, lines: [22, 23], note: "never adds the output bias"}]}
s051: {correct: false, mistakes: [{function: backward, lines: [57], note: "does not average the bias gradients"}, {function: r_squared, lines: [84], note: "the total sum of squares uses the predictions"}]}
