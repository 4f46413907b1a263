/** What every kind of complete factors offers, and the facts that it reports about itself. */
package org.sparsetune.internal.direct.factors;
