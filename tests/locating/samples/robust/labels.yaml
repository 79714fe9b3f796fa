# Model-written and model-labelled.
s001: {correct: true, mistakes: []}
s002: {correct: false, mistakes: [{function: fit_quantile, lines: [45, 48, 49], note: "never records the loss after the last step"}]}
s003: {correct: false, mistakes: [{function: interval_report, lines: [49], note: "the helper does not split alpha between the tails"}]}
s004: {correct: true, mistakes: []}
s005: {correct: false, mistakes: [{function: pinball_gradient, lines: [47, 49], note: "assigns in place of accumulating"}, {function: interval_report, lines: [87], note: "or in place of and, so everything is covered"}]}
s006: {correct: false, mistakes: [{function: fit_quantile, lines: [66, 67], note: "the fitted values are never refreshed, so the history is constant"}]}
s007: {correct: false, mistakes: [{function: pinball_gradient, lines: [31], note: "elementwise product with the parameters; the next line raises"}]}
s008: {correct: false, mistakes: [{function: fit_quantile, lines: [72, 73], note: "one step too few"}]}
s009: {correct: false, mistakes: [{function: fit_quantile, lines: [65], note: "the decay compounds, as lr is overwritten"}, {function: fit_quantile, lines: [54], note: "predicts from unscaled test rows"}]}
s010: {correct: false, mistakes: [{function: minmax_scale, lines: [10, 11], note: "the running minimum and maximum start at 0"}]}
s011: {correct: false, mistakes: [{function: pinball_gradient, lines: [41, 42, 43], note: "the row's prediction is not reset"}]}
s012: {correct: false, mistakes: [{function: fit_quantile, lines: [20, 22, 23], note: "updates in place, so every stored theta is the last"}]}
s013: {correct: false, mistakes: [{function: minmax_scale, lines: [10, 11], note: "never treats a constant column"}]}
s014: {correct: false, mistakes: [{function: pinball_loss, lines: [14], note: "the helper gives a negative loss below the line"}]}
s015: {correct: false, mistakes: [{function: clip_gradient, lines: [31], note: "compares and divides by the squared length"}, {function: interval_report, lines: [58], note: "passes the bounds as the targets"}]}
s016: {correct: false, mistakes: [{function: fit_quantile, lines: [66], note: "steps with the unclipped gradient"}]}
s017: {correct: true, mistakes: []}
s018: {correct: false, mistakes: [{function: pinball_gradient, lines: [64], note: "multiplies by the residuals, as for squared error"}, {function: interval_report, lines: [45], note: "the helper leaves out the ends"}]}
s019: {correct: false, mistakes: [{function: fit_quantile, lines: [78, 80], note: "counts steps from 0, so the first step size is infinite"}]}
s020: {correct: false, mistakes: [{function: pinball_loss, lines: [23, 24, 25], note: "averages each side apart and adds the two means"}]}
s021: {correct: false, mistakes: [{function: pinball_loss, lines: [35], note: "returns inside the loop, after one row"}]}
s022: {correct: false, mistakes: [{function: interval_report, lines: [79], note: "coverage as a percentage"}]}
s023: {correct: false, mistakes: [{function: clip_gradient, lines: [33], note: "always rescales, so short gradients grow"}]}
s024: {correct: true, mistakes: []}
s025: {correct: false, mistakes: [{function: pinball_loss, lines: [9], note: "np.max in place of np.maximum; raises"}]}
s026: {correct: false, mistakes: [{function: pinball_gradient, lines: [27], note: "sums the gradient and does not average"}]}
s027: {correct: false, mistakes: [{function: interval_report, lines: [89], note: "adds up only the widths of intervals that cover"}]}
s028: {correct: false, mistakes: [{function: fit_quantile, lines: [31], note: "w has no entry for the intercept, so a later product raises"}]}
s029: {correct: true, mistakes: []}
s030: {correct: false, mistakes: [{function: pinball_gradient, lines: [23], note: "a point on the line is given the slope of the wrong side"}]}
s031: {correct: false, mistakes: [{function: fit_quantile, lines: [44, 46], note: "writes each loss one place early"}]}
s032: {correct: false, mistakes: [{function: minmax_scale, lines: [20, 22], note: "fills the test rows in the training rows' loop, which raises"}]}
s033: {correct: false, mistakes: [{function: pinball_loss, lines: [15], note: "the helper has prediction minus target"}]}
s034: {correct: false, mistakes: [{function: fit_quantile, lines: [30, 31], note: "the helper makes flat ones, so hstack raises"}]}
s035: {correct: true, mistakes: []}
s036: {correct: false, mistakes: [{function: fit_quantile, lines: [19], note: "starts the intercept at the tau quantile, not the mean"}]}
s037: {correct: false, mistakes: [{function: interval_report, lines: [27], note: "chained comparison of arrays; raises"}]}
s038: {correct: false, mistakes: [{function: pinball_gradient, lines: [12], note: "differentiates by the residual, so the sign is wrong"}]}
s039: {correct: false, mistakes: [{function: clip_gradient, lines: [26], note: "the helper sums before it squares"}]}
s040: {correct: false, mistakes: [{function: minmax_scale, lines: [8], note: "takes the limits from training and test rows together"}]}
s041: {correct: false, mistakes: [{function: minmax_scale, lines: [4], note: "divides by the maximum, not the range"}]}
s042: {correct: false, mistakes: [{function: fit_quantile, lines: [35, 36], note: "the helper fills every weight with the mean"}]}
s043: {correct: false, mistakes: [{function: clip_gradient, lines: [15], note: "clips each entry, not the length"}]}
s044: {correct: false, mistakes: [{function: pinball_loss, lines: [18], note: "absolute value of the mean, not mean of the absolute values"}, {function: interval_report, lines: [56], note: "returns the share missed"}]}
s045: {correct: false, mistakes: [{function: pinball_gradient, lines: [25], note: "averages across the columns, not the rows"}]}
s046: {correct: false, mistakes: [{function: fit_quantile, lines: [47], note: "throws away what clip_gradient returns"}]}
s047: {correct: false, mistakes: [{function: fit_quantile, lines: [47], note: "the predictions leave out the intercept"}]}
s048: {correct: false, mistakes: [{function: clip_gradient, lines: [47], note: "the return is inside the if, so a short gradient gives None"}]}
s049: {correct: false, mistakes: [{function: minmax_scale, lines: [14, 15, 17], note: "scales test by its own minima and ranges"}]}
s050: {correct: false, mistakes: [{function: clip_gradient, lines: [58, 61], note: "no copy, so the caller's gradient is changed"}]}
s051: {correct: false, mistakes: [{function: minmax_scale, lines: [6], note: "the helper takes limits of the whole matrix"}]}
