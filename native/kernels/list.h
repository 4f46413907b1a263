/* Every tile kernel. A Layout in Java finds its kernel by this name. There is no include guard:
 * each user defines KERNEL and then includes the list. */
KERNEL(csr)
KERNEL(in_place)
KERNEL(slices)
KERNEL(sorted_slices)
KERNEL(long_rows)
KERNEL(diagonals)
KERNEL(columns)
KERNEL(runs)
KERNEL(stencils)
KERNEL(blocks)
KERNEL(mirrored_diagonals)
KERNEL(pack)
