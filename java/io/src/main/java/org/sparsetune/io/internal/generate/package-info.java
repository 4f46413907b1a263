/** Makes the families of test matrices. One size and one seed always give the same matrix. */
package org.sparsetune.io.internal.generate;
