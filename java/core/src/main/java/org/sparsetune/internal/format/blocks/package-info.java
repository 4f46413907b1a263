/**
 * The format of full square blocks, for meshes with several unknowns a node. One column index
 * serves a whole block.
 */
package org.sparsetune.internal.format.blocks;
