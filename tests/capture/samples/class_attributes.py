class Line:
    w = b = 0.0

    def fit(self, points):
        for _ in range(30):
            dw = sum((self.w * x + self.b - y) * x for x, y in points)
            db = sum(self.w * x + self.b - y for x, y in points)
            self.w, self.b = self.w - 0.01 * dw, self.b - 0.01 * db  # step: self.b, self.w


Line().fit([(1, 3.1), (2, 4.9), (3, 7.2), (4, 8.8)])
