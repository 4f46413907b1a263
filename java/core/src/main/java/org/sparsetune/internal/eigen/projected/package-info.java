/** The small dense matrices that a problem is projected on, and their eigenvalues. */
package org.sparsetune.internal.eigen.projected;
