/* Every tile kernel. A Layout in Java finds its kernel by this name. There is no include guard:
 * each user defines KERNEL, and REAL_KERNEL for those without a complex build, and then includes
 * the list. */
KERNEL(csr)
REAL_KERNEL(in_place)
KERNEL(slices)
KERNEL(sorted_slices)
KERNEL(long_rows)
KERNEL(diagonals)
KERNEL(columns)
KERNEL(runs)
KERNEL(stencils)
REAL_KERNEL(blocks)
KERNEL(mirrored_diagonals)
KERNEL(pack)
KERNEL(mirrored_rows)
KERNEL(move)
