"""Solves one system with PETSc and hypre, on each process of mpiexec: FOLDER symmetric|general ROUNDS.

FOLDER holds raw arrays: a0, a1 and a2 are the values, columns and row pointers, b and x the right-hand
side and the solution, and xyz a solid's coordinates or nothing. Each solve that reaches a residual of
1e-8 prints its name, iterations, seconds to set up, seconds to solve, and relative error.
"""
import sys
from time import perf_counter

import numpy
from petsc4py import PETSc

folder, symmetry, rounds = sys.argv[1:]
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
if side > 1:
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
    ksp.setType("cg" if symmetry == "symmetric" else "bcgs")
    ksp.setPCSide(PETSc.PC.Side.LEFT if symmetry == "symmetric" else PETSc.PC.Side.RIGHT)
    ksp.setNormType(PETSc.KSP.NormType.UNPRECONDITIONED)
    ksp.setTolerances(rtol=1e-8, max_it=500)
    ksp.setOperators(a)
    ksp.setFromOptions()
    COMM.barrier()
    clock = [perf_counter()]
    for stage in (lambda: (ksp.setUp(), ksp.setUpOnBlocks()), lambda: ksp.solve(b, x)):
        stage()
        clock.append(perf_counter())
    if (a * x - b).norm() <= 2e-8 * b.norm():
        PETSc.Sys.Print(name, ksp.its, *numpy.diff(clock), (x - solution).norm() / solution.norm())
    ksp.destroy()


for contender in list(contenders.items()) * int(rounds):
    race(*contender)
