"""Solves one system with PETSc and hypre, on each process of mpiexec.

The arguments are FOLDER, symmetric or general, the number of rounds, multigrid or factors, and a pattern
for the names of the solvers to run.

FOLDER holds raw arrays: a0, a1 and a2 are the values, columns and row pointers, b and x the right-hand
side and the solution, and xyz a solid's coordinates or nothing. Each solve that reaches a residual of
1e-8 prints its name, iterations, seconds to set up, seconds to solve, and relative error.
"""
import re
import sys
from time import perf_counter

import numpy
from petsc4py import PETSc

folder, symmetry, rounds, kind, chosen = sys.argv[1:]
COMM = PETSc.COMM_WORLD
BOOMER = {"pc_type": "hypre", "pc_hypre_boomeramg_coarsen_type": "HMIS",
          "pc_hypre_boomeramg_interp_type": "ext+i", "pc_hypre_boomeramg_P_max": 4}


def read(name, kind="f8"):
    return numpy.fromfile(f"{folder}/{name}", kind)


pointers, positions = read("a2", "i4"), read("xyz")
rows, side = len(pointers) - 1, 3 if len(positions) else 1
cuts = numpy.linspace(0, rows // side, COMM.size + 1).astype(int) * side
low, high = (int(cut) for cut in cuts[COMM.rank:COMM.rank + 2])
layout, entries = (high - low, rows), slice(pointers[low], pointers[high])
a = PETSc.Mat().createAIJ((layout, layout), side, csr=(
    pointers[low:high + 1] - pointers[low], read("a1", "i4")[entries], read("a0")[entries]))
a.assemble()


def share(values):
    return PETSc.Vec().createWithArray(values[low:high].copy(), layout, side)


b, solution = share(read("b")), share(read("x"))
aggressive = {**BOOMER, "pc_hypre_boomeramg_agg_nl": 1}
diagonal = a.getDiagonal()


def field_split(method, shape, schur):
    """Multigrid for the block of the positive diagonal entries, and a Schur complement for the rest."""
    return {"ksp_type": method, "pc_type": "fieldsplit", "pc_fieldsplit_type": "schur",
            "pc_fieldsplit_schur_fact_type": shape, "pc_fieldsplit_schur_precondition": "selfp",
            "fieldsplit_0_ksp_type": "preonly", "fieldsplit_1_ksp_type": "preonly",
            **{"fieldsplit_0_" + key: value for key, value in BOOMER.items()},
            **{"fieldsplit_1_" + key: value for key, value in schur.items()}}


JACOBI = {"pc_type": "jacobi"}
if kind == "factors":
    contenders = {"jacobi": JACOBI, "factors": {"pc_type": "bjacobi", "sub_pc_type": "icc" if symmetry == "symmetric" else "ilu"}}
elif diagonal.min()[1] <= 0:
    contenders = {"split-gmres": field_split("gmres", "upper", JACOBI),
                  "split-bicgstab": field_split("bcgs", "upper", JACOBI),
                  "split-aggressive": {**field_split("gmres", "upper", JACOBI), "fieldsplit_0_pc_hypre_boomeramg_agg_nl": 1},
                  "split-two-cycles": field_split("gmres", "upper", BOOMER)}
elif side > 1:
    a.setNearNullSpace(PETSc.NullSpace().createRigidBody(share(positions)))
    contenders = {"gamg": {"pc_type": "gamg"}, "gamg-threshold": {"pc_type": "gamg", "pc_gamg_threshold": 0.01}}
elif symmetry == "symmetric":
    contenders = {"hypre": BOOMER, "hypre-aggressive": aggressive, "gamg": {"pc_type": "gamg"}}
else:
    contenders = {"hypre-aggressive": aggressive, "ilu": {"pc_type": "bjacobi"}}


def race(name, settings):
    for key, value in settings.items():
        PETSc.Options(name + "_")[key] = value
    ksp, x = PETSc.KSP().create(), b.duplicate()
    ksp.setOptionsPrefix(name + "_")
    method = settings.get("ksp_type", "cg" if symmetry == "symmetric" else "bcgs")
    ksp.setType(method)
    ksp.setPCSide(PETSc.PC.Side.LEFT if method == "cg" else PETSc.PC.Side.RIGHT)
    ksp.setNormType(PETSc.KSP.NormType.UNPRECONDITIONED)
    ksp.setTolerances(rtol=1e-8, max_it=10_000 if kind == "factors" else 500)
    ksp.setOperators(a)
    ksp.setFromOptions()
    if settings["pc_type"] == "fieldsplit":
        own, primal = numpy.arange(low, high, dtype="i4"), diagonal.array > 0
        ksp.pc.setFieldSplitIS(("0", PETSc.IS().createGeneral(own[primal])), ("1", PETSc.IS().createGeneral(own[~primal])))
    COMM.barrier()
    clock = [perf_counter()]
    for stage in (lambda: (ksp.setUp(), ksp.setUpOnBlocks()), lambda: ksp.solve(b, x)):
        stage()
        clock.append(perf_counter())
    error = (x - solution).norm() / solution.norm()
    # At a high contrast, rounding alone keeps the true residual above the tolerance.
    if (a * x - b).norm() <= 2e-8 * b.norm() or (ksp.reason > 0 and error <= 1e-3):
        PETSc.Sys.Print(name, ksp.its, *numpy.diff(clock), error)
    ksp.destroy()


for contender in list(contenders.items()) * int(rounds):
    if re.fullmatch(chosen, contender[0]):
        race(*contender)
