package org.sparsetune.internal.select;

import org.sparsetune.Bottleneck;
import org.sparsetune.internal.backend.Recipe;

/** A selector's answer: the bottleneck, the evidence for it, and the recipe against it. */
public record Selection(Bottleneck bottleneck, String evidence, Recipe recipe) {}
