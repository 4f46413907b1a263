/** Reads and writes the binary formats of NumPy, SciPy, MATLAB and PETSc. */
package org.sparsetune.io.internal.binary;
