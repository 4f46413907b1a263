"""Times SciPy or SLEPc on one eigenvalue or singular value problem.

The arguments are FOLDER, the task, the number of values, the number of rounds, the seconds after which
a run is stopped, a pattern for the contenders' names, and scipy or slepc. FOLDER holds raw arrays, as
for petsc.py. Each run prints its name, its seconds, and its values in ascending order if it finished.
"""
import os
import re
import signal
import sys
import warnings
from time import perf_counter

import numpy
from scipy import sparse
from scipy.sparse import linalg

folder, task, count, rounds, limit, pattern, library = sys.argv[1:]
count, limit, TOLERANCE = int(count), float(limit), 1e-8
warnings.simplefilter("ignore")


def read(name):
    values, columns, starts, shape = (numpy.fromfile(f"{folder}/{name}{part}", "i4" if part else "f8") for part in range(4))
    return sparse.csr_array((values, columns, starts), tuple(shape))


a, b = read("a"), read("b") if os.path.exists(f"{folder}/b0") else None
low, high = numpy.fromfile(f"{folder}/band")
# A Laplacian is singular, so its shift lies just below zero.
shift = {"band": (low + high) / 2, "graph": -1e-6}.get(task, 0)


def inverse(factorise):
    shifted = a - shift * (sparse.eye_array(a.shape[0]) if b is None else b) if shift else a
    return linalg.LinearOperator(a.shape, factorise(sparse.csc_array(shifted.T)).solve, dtype=float)


def cholmod(order):
    if task == "band":
        return lambda matrix: sksparse.cholmod.ldl_factor(matrix, order=order, supernodal_mode="simplicial")
    return lambda matrix: sksparse.cholmod.cho_factor(matrix, order=order)


def superlu(matrix):
    return linalg.splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=.001, options={"SymmetricMode": True})


def shift_invert(factorise):
    if task == "buckling":
        return 1 / linalg.eigsh(b, count, a, which="LA", Minv=inverse(factorise), tol=TOLERANCE)[0]
    return linalg.eigsh(a, count, b, shift, OPinv=inverse(factorise), tol=TOLERANCE)[0]


def lobpcg():
    start = numpy.random.default_rng(0).normal(size=(a.shape[0], count + 4))
    # Its tolerance is absolute, and ours is relative to values of about 0.1 or less.
    return numpy.sort(linalg.lobpcg(a, start, largest=False, tol=TOLERANCE, maxiter=10000)[0])[:count]


def svds(**settings):
    means = a.mean(axis=0) if task == "pca" else None
    forward = lambda x: a @ x - means @ x
    backward = lambda y: a.T @ y - numpy.multiply.outer(means, y.sum(axis=0))
    centred = a if means is None else linalg.LinearOperator(a.shape, forward, backward, forward, float, backward)
    return linalg.svds(centred, count, rng=0, **settings)[1]


def slepc(options):
    from petsc4py import PETSc
    from slepc4py import SLEPc

    def distributed(matrix):
        rows, columns = (numpy.linspace(0, size, PETSc.COMM_WORLD.size + 1).astype(int)[PETSc.COMM_WORLD.rank:][:2] for size in matrix.shape)
        own = matrix[rows[0]:rows[1]]
        sizes = (own.shape[0], matrix.shape[0]), (columns[1] - columns[0], matrix.shape[1])
        made = PETSc.Mat().createAIJ(sizes, csr=(own.indptr, own.indices, own.data))
        made.setOption(PETSc.Mat.Option.SYMMETRIC, task != "svd")
        return made

    def solve():
        solver = (SLEPc.SVD if task == "svd" else SLEPc.EPS)().create()
        PETSc.Options().clear()
        PETSc.Options().insertString(f"-options_left 0 -eps_nev {count} -eps_tol {TOLERANCE} -svd_nsv {count} -svd_tol {TOLERANCE} {options}")
        solver.setOperators(*matrices)
        solver.setFromOptions()
        solver.solve()
        found = [solver.getValue(i) if task == "svd" else solver.getEigenvalue(i).real for i in range(min(count, solver.getConverged()))]
        solver.destroy()
        return [1 / value for value in found] if task == "buckling" else found

    matrices = [distributed(matrix) for matrix in ((b, a) if task == "buckling" else (a, b)) if matrix is not None]
    PETSc.COMM_WORLD.barrier()
    return solve


def give_up(*_):
    raise TimeoutError


KIND = "-eps_hermitian" if b is None else "-eps_gen_hermitian"
MUMPS = f"{KIND} -st_ksp_type preonly -st_pc_type cholesky -st_pc_factor_mat_solver_type mumps -st_mat_mumps_icntl_14 100"
SCIPY = {
    **{f"eigsh-cholmod-{order}": lambda order=order: shift_invert(cholmod(order)) for order in ("amd", "metis")},
    "eigsh-superlu": lambda: shift_invert(superlu)} if task in ("modes", "band", "buckling", "graph") else {}
if task in ("graph", "largest"):
    SCIPY |= {f"eigsh-{size}": lambda size=size: linalg.eigsh(a, count, which="SA" if task == "graph" else "LA", ncv=size, tol=TOLERANCE)[0]
              for size in (2 * count + 1, 4 * count)}
if task == "graph":
    SCIPY["lobpcg"] = lobpcg
if task in ("svd", "pca"):
    # With ARPACK, svds squares the tolerance that it is given.
    SCIPY = {"svds-arpack": lambda: svds(tol=TOLERANCE ** .5), "svds-propack": lambda: svds(solver="propack", tol=TOLERANCE, maxiter=10 * count + 200)}
SLEPC = {
    "modes": {"slepc-mumps": f"{MUMPS} -st_type sinvert -eps_target 0"},
    "band": {"slepc-mumps": f"{MUMPS} -st_type sinvert -eps_target {shift}"},
    "buckling": {"slepc-mumps": f"{MUMPS} -eps_largest_real"},
    "graph": {"slepc-mumps": f"{MUMPS} -st_type sinvert -eps_target {shift}", "slepc-plain": f"{KIND} -eps_smallest_real -eps_ncv {4 * count} -eps_max_it 50"},
    "largest": {"slepc-plain": f"{KIND} -eps_largest_real"},
    "svd": {"slepc-cross": "-svd_type cross", "slepc-trlanczos": "-svd_type trlanczos"}}.get(task, {})

if library == "scipy":
    import sksparse.cholmod  # so that no run pays for it
signal.signal(signal.SIGALRM, give_up)
for name in filter(re.compile(pattern).search, SCIPY if library == "scipy" else SLEPC):
    for _ in range(int(rounds)):
        run = SCIPY[name] if library == "scipy" else slepc(SLEPC[name])
        start = perf_counter()
        try:
            # SLEPc is one call into C on several processes, which a signal cannot stop.
            signal.setitimer(signal.ITIMER_REAL, limit * (library == "scipy"))
            found = sorted(run())
        except (TimeoutError, RuntimeError, numpy.linalg.LinAlgError):
            found = []
        seconds = perf_counter() - start
        signal.setitimer(signal.ITIMER_REAL, 0)
        if library == "scipy" or sys.modules["petsc4py"].PETSc.COMM_WORLD.rank == 0:
            print(name, seconds, *found, flush=True)
        if not found:
            break
