/** Long and rough use of plans, which is too slow and too large for the tests. */
package org.sparsetune.bench.soak;
