"""Makes the inputs of `bench/run eigen`: python eigenproblems.py FOLDER SEED NAME...

A name is a family and about its number of rows, such as frame-3000, plate-200000, solid-50000,
points2-40000, points10-20000, mutual2-40000, text-20000 or ratings-50000. The digit is the
dimension of the points. A structure is written as NAME.npz, its mass as NAME_m.npz and its
geometric stiffness as NAME_g.npz. The seed varies the proportions, the spacing and the data.
"""
import sys
from functools import reduce
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

# The integrals of products of a cubic beam element's shapes, their slopes and their curvatures.
CUBIC_MASS = np.array([[156, 22, 54, -13], [22, 4, 13, -3], [54, 13, 156, -22], [-13, -3, -22, 4]]) / 420
CUBIC_SLOPES = np.array([[36, 3, -36, 3], [3, 4, -3, -1], [-36, -3, 36, -3], [3, -1, -3, 4]]) / 30
CUBIC_BENDING = np.array([[12, 6, -12, 6], [6, 4, -6, 2], [-12, -6, 12, -6], [6, 2, -6, 4]])
CUBIC_MIXED = np.array([[-30, 6, 30, -6], [-6, 0, 6, -1], [-30, -6, 30, 6], [6, 1, -6, 0]]) / 60
LINEAR_MASS = np.array([[2, 1], [1, 2]]) / 6
LINEAR_SLOPES = np.array([[1, -1], [-1, 1]])
LINEAR_MIXED = np.array([[-1, 1], [-1, 1]]) / 2


def assembled(ids, elements, size):
    width = ids.shape[1]
    return sparse.csr_array((elements.ravel(), (np.repeat(ids, width, 1).ravel(), np.tile(ids, width).ravel())), (size, size))


def line(lengths, element, power, weights=1):
    """Assembles a line of elements, whose integral goes with a power of their length."""
    step = len(element) // 2
    units = np.tile(lengths[:, None] ** np.arange(step), 2)
    elements = (weights * lengths ** power)[:, None, None] * element * units[:, :, None] * units[:, None, :]
    return assembled(step * np.arange(len(lengths))[:, None] + np.arange(2 * step), elements, step * len(lengths) + step)


def spacing(count, length):
    return rng.uniform(.8, 1.2, count) * length / count


def kron(*factors):
    return reduce(lambda a, b: sparse.kron(a, b, "csr"), factors)


def held(free, *matrices):
    return [((a + a.T) / 2).tocsr()[free][:, free] for a in matrices]


def frame(rows):
    """A steel building in newtons and metres, with three elements a member, under gravity and wind."""
    slender = rng.uniform(1.2, 2.5)
    bays = max(2, round((rows / 42 / slender) ** (1 / 3)) - 1)
    storeys = round(rows / 42 / (bays + .7) / (bays + 1))
    places = np.indices((3 * bays + 1, 3 * bays + 1, 3 * storeys + 1)).reshape(3, -1)
    places = places[:, (places % 3 == 0).sum(0) >= 2]
    number = np.full(places.max(1) + 2, -1)
    number[tuple(places)] = np.arange(places.shape[1])
    k = m = g = 0
    for axis, h in enumerate(np.array([6, 5, 3.5]) / 3):
        after = number[tuple(places + np.eye(3, dtype=int)[axis][:, None])]
        first = np.flatnonzero(after >= 0)
        ids = (6 * np.c_[first, after[first]][:, :, None] + np.arange(6)).reshape(-1, 12)
        stiff, heavy, pressed = np.zeros((3, 12, 12))
        stiff[axis::6, axis::6], stiff[axis + 3::6, axis + 3::6] = 1.9e9 / h * LINEAR_SLOPES, 1.5e7 / h * LINEAR_SLOPES
        heavy[axis::6, axis::6], heavy[axis + 3::6, axis + 3::6] = 70 * h * LINEAR_MASS, 2 * h * LINEAR_MASS
        for across, about, arm in (((axis + 1) % 3, (axis + 2) % 3, h), ((axis + 2) % 3, (axis + 1) % 3, -h)):
            at, units = np.ix_(*2 * [[across, about + 3, across + 6, about + 9]]), np.outer(*2 * [[1, arm, 1, arm]])
            stiff[at], heavy[at], pressed[at] = 2.5e7 / h ** 3 * CUBIC_BENDING * units, 70 * h * CUBIC_MASS * units, CUBIC_SLOPES * units / h
        x, _, z = places[:, first]
        force = 1e4 * (axis == 2) * (3 * storeys - z) * (1 + 3 * (x / (3 * bays) - .5))
        sections = rng.uniform(.8, 1.2, len(first))[:, None, None]
        size = 6 * places.shape[1]
        k, m = k + assembled(ids, sections * stiff, size), m + assembled(ids, sections * heavy, size)
        g = g + assembled(ids, force[:, None, None] * pressed, size)
    return held(np.repeat(places[2], 6) > 0, k, m, g)


def plate(rows):
    """A clamped plate of bicubic elements, under shear and compression."""
    aspect = rng.uniform(1.2, 2)
    across = round((rows / 4 / aspect) ** .5) + 1
    sides = spacing(round(aspect * across), aspect), spacing(across, 1)
    mass, slopes, bending, mixed = ([line(h, element, power) for h in sides] for element, power in
                                    ((CUBIC_MASS, 1), (CUBIC_SLOPES, -1), (CUBIC_BENDING, -3), (CUBIC_MIXED, 0)))
    inner = [np.r_[0, 0, np.ones(2 * len(h) - 2), 0, 0] for h in sides]
    k = kron(bending[0], mass[1]) + 2 * kron(*slopes) + kron(mass[0], bending[1])
    return held(np.kron(*inner) > 0, k, kron(*mass), .3 * kron(slopes[0], mass[1]) + 2 * kron(mixed[0].T, mixed[1]))


def solid(rows):
    """A block of trilinear elements that is clamped at one end, and is compressed and bent."""
    shape = np.array([rng.uniform(3, 5), rng.uniform(1.2, 1.8), 1])
    sides = [spacing(max(2, round(length * (rows / 3 / shape.prod()) ** (1 / 3)) - 1), length) for length in shape]

    def integral(left, right, weights=1):
        """Of the derivatives along two axes, or along none for -1."""
        parts = [(LINEAR_SLOPES, -1) if left == d == right else (LINEAR_MIXED.T, 0) if d == left
                 else (LINEAR_MIXED, 0) if d == right else (LINEAR_MASS, 1) for d in range(3)]
        return kron(*(line(h, *part, weights if d == 2 else 1) for d, (h, part) in enumerate(zip(sides, parts))))

    axes = np.eye(3)
    k = sum(kron(integral(i, j), 1.5 * np.outer(axes[i], axes[j]) + np.outer(axes[j], axes[i]) + (i == j) * axes)
            for i in range(3) for j in range(3))
    stress = 1 + 3 * (np.cumsum(sides[2]) - .5)
    free = np.arange(k.shape[0]) >= k.shape[0] // (len(sides[0]) + 1)
    return held(free, k, kron(integral(-1, -1), axes), kron(integral(0, 0, stress), axes))


def neighbours(rows, dimension, combine):
    """Joins the points of eight overlapping clouds to their ten nearest."""
    points = rng.normal(size=(rows, dimension)) + 3 / dimension ** .5 * rng.normal(size=(8, dimension))[rng.integers(8, size=rows)]
    nearest = KDTree(points).query(points, 11)[1][:, 1:]
    a = sparse.csr_array((np.ones(nearest.size), (np.repeat(np.arange(rows), 10), nearest.ravel())), (rows, rows))
    return [combine(a, a.T)]


def drawn(rows, columns, mean, topics, exponent):
    """Draws entries for rows that mix three topics, each with Zipf's law in an order of its own."""
    row = np.repeat(np.arange(rows), np.ceil(rng.lognormal(np.log(mean) - .3, .8, rows)).astype(int))
    weights = (10. + np.arange(columns)) ** -exponent
    ranks = rng.choice(columns, len(row), p=weights / weights.sum())
    orders = np.argsort(np.log(np.arange(1, columns + 1)) + rng.normal(0, 1.5, (topics, columns)))
    popular = 1 / np.arange(3, topics + 3)
    own = rng.choice(topics, (rows, 3), p=popular / popular.sum())
    return sparse.csr_array((np.ones(len(row)), (row, orders[own[row, rng.integers(3, size=len(row))], ranks])), (rows, columns))


def text(rows):
    """Documents by terms, weighted by tf-idf, in rows of unit length."""
    a = drawn(rows, 2 * rows, 150, 200, 1.1)
    a.data = np.log1p(a.data) * np.log(rows / np.bincount(a.indices)[a.indices])
    return [sparse.diags_array(1 / sparse.linalg.norm(a, axis=1)) @ a]


def ratings(rows):
    """Users by films, with one to five stars from tastes of rank 20 and noise."""
    a = drawn(rows, rows // 5, 100, 50, 1).tocoo()
    users, films = (rng.normal(size=(count, 20)).astype("f4") for count in a.shape)
    a.data = np.clip(np.round(3.5 + .2 * (users[a.row] * films[a.col]).sum(1) + .6 * rng.normal(size=a.nnz)), 1, 5)
    return [a]


FAMILIES = {"frame": frame, "plate": plate, "solid": solid, "text": text, "ratings": ratings,
            **{f"points{d}": lambda rows, d=d: neighbours(rows, d, sparse.csr_array.maximum) for d in (2, 3, 10)},
            "mutual2": lambda rows: neighbours(rows, 2, sparse.csr_array.minimum)}

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for name in sys.argv[3:]:
    family, size = name.split("-")
    rng = np.random.default_rng([int(sys.argv[2]), int(size)])
    for suffix, matrix in zip(("", "_m", "_g"), FAMILIES[family](int(size))):
        matrix = sparse.csr_matrix(matrix)
        matrix.eliminate_zeros()
        matrix.sort_indices()
        sparse.save_npz(folder / f"{name}{suffix}.npz", matrix, compressed=False)
        print(name + suffix, matrix.shape, matrix.nnz)
