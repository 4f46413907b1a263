/** Reads Harwell-Boeing and Rutherford-Boeing files, by Fortran's rules for fields. */
package org.sparsetune.io.internal.boeing;
