/**
 * What a sample of a matrix's rows shows, and the terms in which a format states its cost. Each
 * format reads these to say whether it applies and how long it would take.
 */
package org.sparsetune.internal.format.survey;
