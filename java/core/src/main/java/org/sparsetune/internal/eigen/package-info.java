/**
 * Finds eigenpairs and singular triplets. {@code Pencil} checks and orders the matrices, and
 * chooses between two searches. {@code SlicedSearch} is shift and invert on complete factors, whose
 * pivots prove its answer complete. {@code EigenSearch} runs Lanczos, or Davidson with multigrid,
 * and turns to the factors when {@code FactorOption} prices them lower. {@code SingularSearch} runs
 * it on AᵀA. Every result is judged on fresh products.
 */
package org.sparsetune.internal.eigen;
