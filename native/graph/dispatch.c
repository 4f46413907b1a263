/* Picks the searches for an instruction set. It is built with the platform's baseline flags. */
#include "../dispatch.h"

GRAPH_ENTRY_POINTS(NO_DISPATCH, DISPATCH_BY_ISA, DISPATCH_BY_PRECISION)
