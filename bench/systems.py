"""Makes the mesh and engineering systems that the solvers' benchmarks take.

    python bench/systems.py FOLDER NAME... [--scale 0.1] [--seed 2]

It needs SciPy, scikit-fem and Gmsh. Each system is NAME.npz, with b in NAME_b.mtx and the solution in
NAME_x.mtx. A solid also has its nodes in NAME_xyz.mtx. Unknowns keep the mesher's numbering.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import gmsh
import numpy as np
import scipy.io
import scipy.sparse as sp
import skfem as fem
from skfem.helpers import curl, dd, ddot, div, dot, grad, mul
from skfem.models.elasticity import lame_parameters, linear_elasticity
from skfem.models.poisson import laplace, mass

STEEL_PASCALS = 210e9


@dataclass
class System:
    matrix: sp.csr_array
    places: np.ndarray  # a column for each unknown
    is_solid: bool = False  # whether each node has three displacements
    solution: np.ndarray | None = None  # if a made-up one would not suit


@dataclass(frozen=True)
class Shape:
    """How large to make the systems, and the seed that places their holes."""

    scale: float
    seed: int

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def cells(self, count: float, dimensions: int) -> int:
        return max(2, round(count * self.scale ** (1 / dimensions)))


@cache
def mesh(shape: Shape, dimensions: int, nodes: int) -> fem.Mesh:
    """Meshes a 2 x 1 plate or a 2 x 1 x 1 block with two round holes, to about so many nodes."""
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    cad = gmsh.model.occ
    centres = [(0.6, 0.5), (1.4, 0.5)] + shape.random().uniform(-0.15, 0.15, (2, 2))
    if dimensions == 2:
        body = cad.addRectangle(0, 0, 0, 2, 1)
        holes = [cad.addDisk(x, y, 0, 0.2, 0.2) for x, y in centres]
    else:
        body = cad.addBox(0, 0, 0, 2, 1, 1)
        holes = [cad.addCylinder(x, y, 0, 0, 0, 1, 0.2) for x, y in centres]
    cad.cut([(dimensions, body)], [(dimensions, hole) for hole in holes])
    cad.synchronize()

    # Gmsh puts about 2 / h² nodes in this plate, and about 1.5 / h³ in this block.
    spacing = ((2 if dimensions == 2 else 1.5) / (nodes * shape.scale)) ** (1 / dimensions)
    gmsh.option.setNumber("Mesh.MeshSizeMin", spacing)
    gmsh.option.setNumber("Mesh.MeshSizeMax", spacing)
    gmsh.model.mesh.generate(dimensions)
    tags, points, _ = gmsh.model.mesh.getNodes()
    corners = gmsh.model.mesh.getElements(dimensions)[2][0]
    gmsh.finalize()

    used, cells = np.unique(corners, return_inverse=True)
    points = points.reshape(-1, 3)[np.argsort(tags)][np.searchsorted(np.sort(tags), used)]
    kind = fem.MeshTri if dimensions == 2 else fem.MeshTet
    return kind(points[:, :dimensions].T.copy(), cells.reshape(-1, dimensions + 1).T.copy())


def left_end(basis: fem.Basis) -> np.ndarray:
    return basis.get_dofs(lambda x: x[0] < 1e-9).flatten()


def held(matrix, places: np.ndarray, fixed: np.ndarray, is_solid: bool = False) -> System:
    free = np.setdiff1d(np.arange(matrix.shape[0]), fixed)
    return System(sp.csr_array(matrix)[free][:, free], places[:, free], is_solid)


def held_at_left(form: fem.BilinearForm, basis: fem.Basis, is_solid: bool = False) -> System:
    return held(form.assemble(basis), basis.doflocs, left_end(basis), is_solid)


def tetrahedra(shape: Shape) -> fem.Basis:
    return fem.Basis(mesh(shape, 3, 530_000), fem.ElementTetP1(), intorder=1)


def heat(shape: Shape) -> System:
    return held_at_left(laplace, tetrahedra(shape))


def jumps(shape: Shape) -> System:
    """Conductivities of 1 and 1e4 alternate like the squares of a chessboard."""

    def form(u, v, w):
        return np.where(np.floor(3 * w.x).sum(axis=0) % 2, 1e4, 1) * dot(grad(u), grad(v))

    return held_at_left(fem.BilinearForm(form), tetrahedra(shape))


def wind(x: np.ndarray) -> np.ndarray:
    return np.stack([1 + 0 * x[0], *(0.5 * np.sin(3 * x[:-1]))])


def convection(shape: Shape, diffusion: float, upwinding: float) -> System:
    """Convection with little diffusion, stabilised along the streamlines by a share of each cell's size."""

    def form(u, v, w):
        along = wind(w.x)
        test = v + upwinding * w.h * dot(along, grad(v))
        return diffusion * dot(grad(u), grad(v)) + dot(along, grad(u)) * test

    return held_at_left(fem.BilinearForm(form), tetrahedra(shape))


def flow(shape: Shape) -> System:
    return convection(shape, 1e-3, 1 / 4)


def drift(shape: Shape) -> System:
    """A flow that is mild enough for hypre or PETSc's ILU(0)."""
    return convection(shape, 2e-3, 1 / 2)


def plate(shape: Shape) -> System:
    return held_at_left(laplace, fem.Basis(mesh(shape, 2, 750_000), fem.ElementTriP1()))


def finite_volumes(permeability: np.ndarray, areas_over_lengths: tuple[int, ...]) -> sp.csr_array:
    """Diffusion between the cells of a grid, of which one side is held."""
    cell = np.arange(permeability.size).reshape(permeability.shape)
    matrix = sp.diags_array((permeability * (np.arange(cell.shape[-1]) == 0)).ravel())
    for axis, area_over_length in enumerate(areas_over_lengths):
        one, other = (np.delete(cell, end, axis).ravel() for end in (0, -1))
        step = sp.eye_array(cell.size, format="csr")
        step = step[one] - step[other]
        resistance = 1 / permeability.flat[one] + 1 / permeability.flat[other]
        matrix = matrix + step.T @ sp.diags_array(2 * area_over_length / resistance) @ step
    return sp.csr_array(matrix)


def reservoir(shape: Shape) -> System:
    """Flat cells, in layers of log-normal permeability."""
    sides = [shape.cells(count, 3) for count in (40, 125, 200)]
    random = shape.random()
    permeability = np.exp(2 * random.normal(size=(sides[0], 1, 1)) + random.normal(size=sides))
    places = np.indices(sides).reshape(3, -1)[::-1] / max(sides)
    return System(finite_volumes(permeability, (100, 1, 1)), places)


def islands(dimensions: int, digits: int) -> "Maker":
    """Returns the maker of a grid with square islands that conduct 10^digits times better."""

    def make(shape: Shape) -> System:
        sides = [shape.cells(500_000 ** (1 / dimensions), dimensions)] * dimensions
        random = shape.random()
        conductivity = np.ones(sides)
        places = np.indices(sides) / sides[0]
        # Each box of 16 cells a side gets an island, whose size and place are random.
        for box in np.ndindex(*(side // 16 for side in sides)):
            size = random.integers(3, 13)
            corner = 16 * np.array(box) + random.integers(1, 16 - size, dimensions)
            island = tuple(slice(first, first + size) for first in corner)
            conductivity[island] = 10.0**digits
            for axis, first in enumerate(corner):
                places[axis][island] = (first + size / 2) / sides[0]
        places = places.reshape(dimensions, -1)[::-1]
        # As under any real load, the solution is level on each island.
        return System(finite_volumes(conductivity, (1,) * dimensions), places, solution=smooth(places))

    make.__name__ = f"islands{dimensions}d_1e{digits}"
    return make


def elasticity(poisson_ratio: float) -> fem.BilinearForm:
    return linear_elasticity(*lame_parameters(STEEL_PASCALS, poisson_ratio))


def displacements(cells: fem.Mesh, element: fem.Element, order: int) -> fem.Basis:
    return fem.Basis(cells, fem.ElementVector(element), intorder=order)


def solid(shape: Shape) -> System:
    basis = displacements(mesh(shape, 3, 80_000), fem.ElementTetP1(), 1)
    return held_at_left(elasticity(0.3), basis, True)


def quadratic(shape: Shape) -> System:
    basis = displacements(mesh(shape, 3, 5_000), fem.ElementTetP2(), 2)
    return held_at_left(elasticity(0.3), basis, True)


def rubber(shape: Shape) -> System:
    basis = displacements(mesh(shape, 3, 2_500), fem.ElementTetP2(), 2)
    return held_at_left(elasticity(0.499), basis, True)


def sheet(shape: Shape) -> System:
    across = np.linspace(0, 1, shape.cells(130, 2))
    cells = fem.MeshHex.init_tensor(across, across, np.linspace(0, 0.002, 3))
    return held_at_left(elasticity(0.3), displacements(cells, fem.ElementHex1(), 3), True)


def tied(shape: Shape) -> System:
    """A steel solid whose end is held by Lagrange multipliers."""
    basis = displacements(mesh(shape, 3, 24_000), fem.ElementTetP1(), 1)
    end = left_end(basis)
    ties = sp.eye_array(basis.N, format="csr")[end]
    matrix = sp.block_array([[elasticity(0.3).assemble(basis), ties.T], [ties, None]], format="csr")
    return System(matrix, np.hstack([basis.doflocs, basis.doflocs[:, end]]))


def beam(length: float) -> np.ndarray:
    """Returns the stiffness of a steel tube along x, with six unknowns at each end."""
    area, inertia = 1e-2, 2e-4
    bar = np.array([[1, -1], [-1, 1]]) * STEEL_PASCALS / length
    bend = np.array([[12, 6, -12, 6], [6, 4, -6, 2], [-12, -6, 12, -6], [6, 2, -6, 4]])
    matrix = np.zeros((12, 12))
    matrix[np.ix_([0, 6], [0, 6])] = area * bar
    matrix[np.ix_([3, 9], [3, 9])] = 2 * inertia / 2.6 * bar
    for unknowns, sign in (([1, 5, 7, 11], 1), ([2, 4, 8, 10], -1)):
        units = np.tile([1, sign * length], 2)
        rigidity = STEEL_PASCALS * inertia / length**3
        matrix[np.ix_(unknowns, unknowns)] = rigidity * bend * np.outer(units, units)
    return matrix


def frame(shape: Shape) -> System:
    """A building whose beams and columns are each cut into four elements."""
    sides = [4 * shape.cells(count, 3) + 1 for count in (11, 9, 14)]
    grid = np.indices(sides)
    is_node = (grid % 4 != 0).sum(axis=0) <= 1
    number = np.cumsum(is_node).reshape(sides) - 1
    lengths = np.array([1.5, 1.25, 0.9])
    entries = []
    for axis, length in enumerate(lengths):
        is_joined = np.delete(is_node, -1, axis) & np.delete(is_node, 0, axis)
        ends = np.stack([np.delete(number, end, axis)[is_joined] for end in (-1, 0)], axis=1)
        unknowns = (6 * ends[:, :, None] + np.arange(6)).reshape(-1, 12)
        turn = np.kron(np.eye(4), np.roll(np.eye(3), axis, axis=1))
        values = np.tile((turn.T @ beam(length) @ turn).ravel(), len(unknowns))
        entries.append((values, np.repeat(unknowns, 12, axis=1).ravel(), np.tile(unknowns, 12).ravel()))
    values, rows, columns = map(np.concatenate, zip(*entries))
    matrix = sp.csr_array((values, (rows, columns)))
    places = np.repeat(grid[:, is_node] * lengths[:, None], 6, axis=1)
    return held(matrix, places[::-1] / places.max(), np.flatnonzero(places[2] == 0))


def bending(shape: Shape) -> System:
    """A Kirchhoff plate on Morley's triangles."""
    basis = fem.Basis(mesh(shape, 2, 48_000), fem.ElementTriMorley(), intorder=1)
    return held_at_left(fem.BilinearForm(lambda u, v, _: ddot(dd(u), dd(v))), basis)


def quartic(shape: Shape) -> System:
    return held_at_left(laplace, fem.Basis(mesh(shape, 2, 14_000), fem.ElementTriP4()))


def quadratic_triangles(shape: Shape) -> fem.Basis:
    return fem.Basis(mesh(shape, 2, 48_000), fem.ElementTriP2())


def fibre(shape: Shape) -> System:
    """Heat flows 1e4 times better along curved fibres than across them."""

    def form(u, v, w):
        along = wind(w.x) / np.linalg.norm(wind(w.x), axis=0)
        return dot(grad(u), grad(v)) + 1e4 * dot(along, grad(u)) * dot(along, grad(v))

    return held_at_left(fem.BilinearForm(form), quadratic_triangles(shape))


def helmholtz(shape: Shape, damping: complex) -> System:
    basis = quadratic_triangles(shape)
    squared_wave_number = 100**2 * shape.scale * (1 + damping)
    matrix = laplace.assemble(basis) - squared_wave_number * mass.assemble(basis)
    return held(matrix, basis.doflocs, left_end(basis))


def acoustic(shape: Shape) -> System:
    return helmholtz(shape, 0)


def wave(shape: Shape) -> System:
    return helmholtz(shape, 0.01j)


def mixed(block, velocity: fem.Basis, pressure: fem.Basis, walls: np.ndarray) -> System:
    divergence = fem.BilinearForm(lambda u, q, _: -div(u) * q).assemble(velocity, pressure)
    matrix = sp.block_array([[block, divergence.T], [divergence, None]], format="csr")
    return held(matrix, np.hstack([velocity.doflocs, pressure.doflocs]), walls)


def channel(shape: Shape) -> System:
    """Flow with convection on Taylor-Hood elements. It leaves freely at the right end."""
    velocity = fem.Basis(mesh(shape, 2, 22_000), fem.ElementVector(fem.ElementTriP2()))

    def form(u, v, w):
        return 5e-3 * ddot(grad(u), grad(v)) + dot(mul(grad(u), wind(w.x)), v)

    walls = velocity.mesh.facets_satisfying(lambda x: x[0] < 2 - 1e-9, boundaries_only=True)
    block = fem.BilinearForm(form).assemble(velocity)
    pressure = velocity.with_element(fem.ElementTriP1())
    return mixed(block, velocity, pressure, velocity.get_dofs(walls).flatten())


def darcy(shape: Shape) -> System:
    """Porous flow on Raviart-Thomas elements."""
    flux = fem.Basis(mesh(shape, 2, 25_000), fem.ElementTriRT0())

    def form(u, v, w):
        return np.exp(3 * np.sin(9 * w.x[0]) * np.sin(7 * w.x[1])) * dot(u, v)

    block = fem.BilinearForm(form).assemble(flux)
    return mixed(block, flux, flux.with_element(fem.ElementTriP0()), left_end(flux))


def maxwell(shape: Shape, conductivity: complex) -> System:
    basis = fem.Basis(mesh(shape, 3, 15_000), fem.ElementTetN0())
    curls = fem.BilinearForm(lambda u, v, _: dot(curl(u), curl(v))).assemble(basis)
    masses = fem.BilinearForm(lambda u, v, _: dot(u, v)).assemble(basis)
    return held(curls + conductivity * masses, basis.doflocs, left_end(basis))


def magnet(shape: Shape) -> System:
    return maxwell(shape, 1)


def eddy(shape: Shape) -> System:
    return maxwell(shape, 100j)


Maker = Callable[[Shape], System]

SUITES: dict[str, list[Maker]] = {
    "meshes": [heat, jumps, flow, drift, plate, reservoir, solid],
    "engineering": [quadratic, rubber, sheet, tied, frame, bending]
    + [quartic, fibre, acoustic, channel, darcy, magnet],
    "islands": [islands(dimensions, digits) for dimensions in (2, 3) for digits in (2, 4, 6, 8)],
    "complex": [wave, eddy],
}


def smooth(places: np.ndarray) -> np.ndarray:
    return places[0] * (1 + np.sin(3 * places.sum(axis=0)))


def write(system: System, stem: Path, random: np.random.Generator) -> None:
    """Makes up a solution that is smooth, with a little noise, and takes b from it."""
    places = system.places
    x = system.solution
    if x is None:
        x = smooth(places) + 0.01 * random.normal(size=places.shape[1])
    x = x * np.exp(1j * places[0]) if np.iscomplexobj(system.matrix) else x
    system.matrix.sort_indices()
    sp.save_npz(f"{stem}.npz", system.matrix, compressed=False)
    scipy.io.mmwrite(f"{stem}_x.mtx", x[:, None])
    scipy.io.mmwrite(f"{stem}_b.mtx", (system.matrix @ x)[:, None])
    if system.is_solid:
        scipy.io.mmwrite(f"{stem}_xyz.mtx", places[:, ::3].T)
    print(f"{stem}: {len(x):,} rows, {system.matrix.nnz:,} nonzeros", flush=True)


def main() -> None:
    makers = {maker.__name__: [maker] for suite in SUITES.values() for maker in suite} | SUITES
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+", choices=makers, help="systems, or whole suites")
    parser.add_argument("--scale", type=float, default=1, help="the share of the full size")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives another shape")
    arguments = parser.parse_args()

    shape = Shape(arguments.scale, arguments.seed)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.names:
        for maker in makers[name]:
            write(maker(shape), arguments.folder / maker.__name__, shape.random())


if __name__ == "__main__":
    main()
