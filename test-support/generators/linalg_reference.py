"""Writes test-support/fixtures/linalg.json: NumPy's answers for the functions of @svm/linalg."""

import json
import pathlib

import numpy as np

random = np.random.default_rng(0)


def normal(*shape):
    return random.normal(size=shape).round(3)


def whole(*shape):
    return random.integers(-4, 5, size=shape).astype(float)


def sparse(*shape):
    return normal(*shape) * (random.uniform(size=shape) < 0.3)


def symmetric(A):
    return (A + A.T) / 2


def hilbert(size):
    return 1 / (np.arange(size)[:, None] + np.arange(size) + 1)


points = normal(9, 2)
rbf = np.exp(-(((points[:, None] - points) ** 2).sum(axis=2)))
factor = whole(7, 3)
one_hot = np.hstack([np.ones((12, 1)), np.eye(3)[np.arange(12) % 3], normal(12, 1)])

PRODUCTS = {
    "square": (normal(6, 6), normal(6, 6)),
    "oblong": (normal(7, 5), normal(5, 4)),
    "outer": (normal(4, 1), normal(1, 5)),
    "inner": (normal(1, 9), normal(9, 1)),
    "sparse": (sparse(8, 10), sparse(10, 7)),
}
SYSTEMS = {
    "general": normal(9, 9),
    "one by one": np.array([[-4.0]]),
    "kernel ridge": rbf + 0.01 * np.eye(9),
    "symmetric and indefinite": symmetric(normal(7, 7)) + np.eye(7) * 1.3,
    "zero diagonal": np.roll(np.eye(5), 1, axis=0),
    "tiny first pivot": np.array([[1e-18, 1], [1, 1]]),
    "sparse": sparse(10, 10) + np.eye(10),
    "Hilbert": hilbert(8),
}
FITS = {
    "tall": normal(12, 4),
    "square": normal(5, 5),
    "wide": normal(3, 8),
    "polynomial": np.vander(np.linspace(0, 1, 15), 8),
    "intercept and one-hot": one_hot,
    "tall, of rank 3": whole(9, 3) @ whole(3, 6),
    "wide, of rank 2": whole(4, 2) @ whole(2, 7) * [1, 100, 1, 0.125, 1, 8, 1],
    "a zero column": normal(6, 3) * [1, 0, 1],
    "zero": np.zeros((3, 2)),
    "sparse": sparse(14, 6),
}
SYMMETRIC = {
    "indefinite": symmetric(normal(8, 8)),
    "one by one": np.array([[-2.0]]),
    "kernel": rbf,
    "of rank 3": factor @ factor.T,
    "repeated values": np.ones((6, 6)) + np.eye(6),
    "diagonal": np.diag([2.0, -7, 0, 5]),
    "zero diagonal": np.eye(6, k=1) + np.eye(6, k=-1),
    "close pairs": np.diag(abs(np.arange(-7.0, 8))) + np.eye(15, k=1) + np.eye(15, k=-1),
    "graded": symmetric(normal(6, 6)) * np.outer(*[10.0 ** np.arange(-6, 12, 3)] * 2),
    "zero": np.zeros((3, 3)),
}


def system(name, A):
    b = normal(len(A), 2)
    return {"name": name, "A": A, "b": b, "x": np.linalg.solve(A, b), "condition": np.linalg.cond(A)}


def fit(name, A):
    b = normal(len(A), 2)
    x, _, rank, values = np.linalg.lstsq(A, b)
    return {"name": name, "A": A, "b": b, "x": x, "condition": values[0] / values[rank - 1] if rank else 1}


def decomposition(name, A):
    values, vectors = np.linalg.eigh(A)
    return {"name": name, "A": A, "values": values[::-1], "vectors": vectors.T[::-1]}


fixture = {
    "multiply": [{"name": name, "A": A, "B": B, "product": A @ B} for name, (A, B) in PRODUCTS.items()],
    "solve": [system(*entry) for entry in SYSTEMS.items()],
    "leastSquares": [fit(*entry) for entry in FITS.items()],
    "symmetricEigen": [decomposition(*entry) for entry in SYMMETRIC.items()],
}
path = pathlib.Path(__file__).parent.parent / "fixtures" / "linalg.json"
path.write_text(json.dumps(fixture, default=np.ndarray.tolist, separators=(",", ":")) + "\n")
