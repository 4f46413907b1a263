/** The format for symmetric stencils, which stores each full diagonal once for both triangles. */
package org.sparsetune.internal.format.mirrored;
