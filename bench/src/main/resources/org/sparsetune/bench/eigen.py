"""Times SciPy or SLEPc on one eigenvalue or singular value problem.

The arguments are FOLDER, the task (modes, largest or svd), the number of values, the number of rounds,
a pattern for the contenders' names, and scipy or slepc. FOLDER holds raw arrays, as for petsc.py. Each
run prints its name, its seconds, its largest relative residual, and its values in ascending order.
"""
import re
import sys
from time import perf_counter

import numpy
from numpy.linalg import norm
from scipy import sparse
from scipy.sparse import linalg

folder, task, count, rounds, pattern, library = sys.argv[1:]
count, TOLERANCE = int(count), 1e-8


def read(name, kind="f8"):
    return numpy.fromfile(f"{folder}/{name}", kind)


a = sparse.csr_array((read("a0"), read("a1", "i4"), read("a2", "i4")), tuple(read("a3", "i4")))


def checked(values, vectors):
    return values, lambda: max(norm(a @ vectors - vectors * values, axis=0) / abs(values))


def cholmod(order):
    from sksparse.cholmod import cho_factor
    factor = cho_factor(sparse.csc_array(a.T), order=order)
    inverse = linalg.LinearOperator(a.shape, factor.solve, dtype=float)
    return checked(*linalg.eigsh(a, count, sigma=0, OPinv=inverse, tol=TOLERANCE))


def eigsh(vectors):
    return checked(*linalg.eigsh(a, count, which="LA", ncv=vectors, tol=TOLERANCE))


def svds(**settings):
    u, values, vt = linalg.svds(a, count, rng=0, **settings)
    return values, lambda: max(numpy.maximum(norm(a.T @ u - vt.T * values, axis=0), norm(a @ vt.T - u * values, axis=0)) / values)


def slepc(options):
    from petsc4py import PETSc
    from slepc4py import SLEPc
    world, positions = PETSc.COMM_WORLD, read("xyz")
    side = 3 if len(positions) else 1
    cuts = numpy.linspace(0, a.shape[0] // side, world.size + 1).astype(int) * side
    low, high = (int(cut) for cut in cuts[world.rank:world.rank + 2])
    layout, own = (high - low, a.shape[0]), a[low:high]
    matrix = PETSc.Mat().createAIJ((layout, layout), side, csr=(own.indptr, own.indices, own.data))
    matrix.setOption(PETSc.Mat.Option.SPD, True)
    if side > 1:
        matrix.setNearNullSpace(PETSc.NullSpace().createRigidBody(PETSc.Vec().createWithArray(positions[low:high], layout, side)))

    def solve():
        prefix = re.sub(r"\W", "", options)[:16] + "_"
        flags = f" -eps_hermitian -eps_nev {count} -eps_tol {TOLERANCE} {options}"
        PETSc.Options().insertString(flags.replace(" -", " -" + prefix))
        eps = SLEPc.EPS().create()
        eps.setOptionsPrefix(prefix)
        eps.setOperators(matrix)
        eps.setFromOptions()
        eps.solve()
        return [eps.getEigenvalue(i).real for i in range(count)], lambda: max(map(eps.computeError, range(count)))

    world.barrier()
    return solve


GAMG = "-eps_smallest_real -st_type precond -st_ksp_type preonly -st_pc_type gamg"
# Each entry prepares a contender, and returns the part that is timed.
CONTENDERS = {
    ("modes", "scipy"): {f"eigsh-cholmod-{order}": lambda order=order: lambda: cholmod(order) for order in ("default", "metis")},
    ("modes", "slepc"): {
        "slepc-mumps": lambda: slepc("-eps_target 0 -st_type sinvert -st_pc_type cholesky -st_pc_factor_mat_solver_type mumps"),
        "slepc-lobpcg-gamg": lambda: slepc(f"-eps_type lobpcg {GAMG}"),
        "slepc-gd-gamg": lambda: slepc(f"-eps_type gd {GAMG}")},
    ("largest", "scipy"): {f"eigsh-{size}": lambda size=size: lambda: eigsh(size) for size in (2 * count + 1, 4 * count)},
    # With ARPACK, svds squares the tolerance that it is given.
    ("svd", "scipy"): {
        **{f"svds-{size}": lambda size=size: lambda: svds(ncv=size, tol=TOLERANCE ** .5) for size in (2 * count + 1, 4 * count)},
        "svds-propack": lambda: lambda: svds(solver="propack", tol=TOLERANCE, maxiter=30 * count)},
}

for name, prepare in list(CONTENDERS[task, library].items()) * int(rounds):
    if re.search(pattern, name):
        run = prepare()
        start = perf_counter()
        found, residual = run()
        line = (name, perf_counter() - start, residual(), *sorted(found))
        if library == "scipy" or sys.modules["petsc4py"].PETSc.COMM_WORLD.rank == 0:
            print(*line, flush=True)
