/**
 * Finds eigenpairs and singular triplets. {@code Pencil} checks and orders the matrices, and {@code
 * EigenSearch} runs Lanczos or Davidson on them, with preconditioners from {@code ShiftedInverses}.
 * {@code SingularSearch} runs such searches on AᵀA. Every result is judged on fresh products.
 */
package org.sparsetune.internal.eigen;
