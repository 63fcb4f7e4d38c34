"""The optimum of a small SVM, by an interior-point method in 250-digit arithmetic. It shares no code with the library."""

from decimal import Decimal, getcontext
from itertools import combinations

import numpy as np

getcontext().prec = 250
FINAL_GAP = Decimal("1e-150")
ON_BOUND = Decimal("1e-60")
NO_BOUND = Decimal("1e30")

exact = np.vectorize(lambda value: Decimal(str(value)), otypes=[object])


def solve_linear(A, b):
    """Gauss-Jordan elimination with partial pivoting."""
    M = np.column_stack([A, b])
    for k in range(len(b)):
        pivot = k + np.argmax(abs(M[k:, k]))
        M[[k, pivot]] = M[[pivot, k]]
        row = M[k] / M[k, k]
        M -= np.outer(M[:, k], row)
        M[k] = row
    return M[:, -1]


def solve_qp(P, q, lower, upper, groups):
    """Minimises x'Px/2 + q'x within the bounds. A group is (mask, sum). Returns x and each group's multiplier."""
    n, m = len(q), len(groups)
    A = exact(np.array([mask for mask, _ in groups], dtype=int)) if groups else np.zeros((0, n), dtype=object)
    sums = np.array([total for _, total in groups], dtype=object)
    x, y = (lower + upper) / 2, np.full(m, Decimal(0))
    z_lower = z_upper = np.full(n, 1 + max(abs(P @ x + q)))
    for _ in range(2000):
        below, above = x - lower, upper - x
        gap = (below @ z_lower + above @ z_upper) / (2 * n)
        if gap < FINAL_GAP:
            return x, [multiplier(-(P @ x + q)[mask], below[mask], above[mask]) for mask, _ in groups]
        target = gap / 5
        H = np.block([[P + np.diag(z_lower / below + z_upper / above), A.T], [A, np.full((m, m), Decimal(0))]])
        residual = target / below - target / above - (P @ x + q + A.T @ y)
        dx, dy = np.split(solve_linear(H, np.concatenate([residual, sums - A @ x])), [n])
        d_lower = (target - z_lower * dx) / below - z_lower
        d_upper = (target + z_upper * dx) / above - z_upper
        shrinkage = max(-np.concatenate([dx / below, -dx / above, d_lower / z_lower, d_upper / z_upper]))
        step = Decimal("0.9") / max(shrinkage, Decimal("0.9"))
        x, y, z_lower, z_upper = x + step * dx, y + step * dy, z_lower + step * d_lower, z_upper + step * d_upper
    raise ArithmeticError("The interior-point method did not converge.")


def multiplier(descent, below, above):
    """The middle of the range that the KKT conditions allow, or its finite end."""
    can_rise, can_fall = descent[above > ON_BOUND], descent[below > ON_BOUND]
    ends = [pick(values) for pick, values in [(max, can_rise), (min, can_fall)] if len(values) > 0]
    return sum(ends) / len(ends)


def kernel_matrix(X, Y, options):
    if options["kernel"] == "linear":
        return X @ Y.T
    if options["kernel"] == "poly":
        return (options["gamma"] * (X @ Y.T) + options["coef0"]) ** options["degree"]
    assert options["kernel"] == "rbf"
    return np.exp(-options["gamma"] * ((X[:, None] - Y[None]) ** 2).sum(axis=2))


def fit_machine(estimator, K, targets, weights, options):
    """The coefficients and the intercept of f(x) = sum of coefficient * K(row, x) + intercept."""
    n, zero = len(K), weights * 0
    everyone = np.full(n, True)
    costs = weights * min(options["C"], NO_BOUND)
    if estimator == "OneClassSVM":
        beta, [b] = solve_qp(K, zero, zero, weights, [(everyone, options["nu"] * weights.sum())])
        return beta, b
    if estimator == "SVR":
        q = np.concatenate([options["epsilon"] - targets, -options["epsilon"] - targets])
        bounds = np.concatenate([zero, -costs]), np.concatenate([costs, zero])
        x, [b] = solve_qp(np.tile(K, (2, 2)), q, *bounds, [(np.tile(everyone, 2), 0)])
        return x[:n] + x[n:], b

    def signed(size):
        return np.minimum(targets * size, zero), np.maximum(targets * size, zero)

    if estimator == "NuSVC":
        half = options["nu"] * weights.sum() / 2
        beta, [positive, negative] = solve_qp(K, zero, *signed(weights), [(targets > 0, half), (targets < 0, -half)])
        margin = (negative - positive) / 2
        return beta / margin, (negative + positive) / 2 / margin
    assert estimator in ("SVC", "LinearSVC")
    if options.get("loss") == "squaredHinge":
        K, costs = K + np.diag(1 / (2 * costs)), zero + NO_BOUND
    if options.get("penalizeIntercept"):
        beta, _ = solve_qp(K + 1, -targets, *signed(costs), [])
        return beta, beta.sum()
    beta, [b] = solve_qp(K, -targets, *signed(costs), [(everyone, 0)])
    return beta, b


def exact_results(case):
    """What a case of fits.json may expect of the optimum."""
    estimator = case["estimator"]
    kept = np.array(case.get("sampleWeight", [1] * len(case["X"]))) > 0
    X, X_test = exact(case["X"])[kept], exact(case["Xtest"])
    weights = exact(case.get("sampleWeight", [1] * len(kept)))[kept]
    y = np.array(case.get("y", [0] * len(kept)))[kept]
    variance = ((X - X.sum() / X.size) ** 2).sum() / X.size
    defaults = {"C": 1, "coef0": 0, "degree": 3, "gamma": 1 / (X.shape[1] * variance) if variance else 1}
    options = {"kernel": "linear" if estimator == "LinearSVC" else "rbf", **defaults, **case["options"]}
    options |= {name: Decimal(str(options[name])) for name in ("C", "coef0", "gamma", "nu", "epsilon") if name in options}

    def fit(rows, targets):
        beta, b = fit_machine(estimator, kernel_matrix(X[rows], X[rows], options), targets, weights[rows], options)
        return {
            "coef": (beta @ X[rows]).astype(float).tolist(),
            "intercept": float(b),
            "decision": (kernel_matrix(X_test, X[rows], options) @ beta + b).astype(float).tolist(),
            "support": np.flatnonzero(kept)[rows][abs(beta) > ON_BOUND].tolist(),
        }

    if estimator in ("SVR", "OneClassSVM"):
        results = fit(np.full(len(X), True), exact(y))
        inliers = [1 if decision > -ON_BOUND else -1 for decision in results["decision"]]
        return {**results, "predict": results["decision"] if estimator == "SVR" else inliers}
    classes = np.unique(y)
    votes = np.zeros((len(X_test), len(classes)))
    pairwise = []
    for first, second in combinations(range(len(classes)), 2):
        rows = np.isin(y, classes[[first, second]])
        results = fit(rows, exact(np.where(y[rows] == classes[second], 1, -1)))
        decisions = np.array(results["decision"])
        votes[range(len(X_test)), np.where(decisions > 0, second, first)] += 1
        pairwise.append(-decisions)
    predict = classes[votes.argmax(axis=1)].tolist()
    return {**results, "predict": predict, "pairwiseLibsvmSign": np.transpose(pairwise).tolist()}
