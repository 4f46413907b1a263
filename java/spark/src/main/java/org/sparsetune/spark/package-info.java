/** Matrices that lie on the executors of Apache Spark, as operators for the solvers. */
@NullMarked
package org.sparsetune.spark;

import org.jspecify.annotations.NullMarked;
