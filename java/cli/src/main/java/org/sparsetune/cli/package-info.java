/**
 * The sparsetune command. Each subcommand is one class, which reads its files, calls the library,
 * and prints text or JSON. The other classes hold shared options and write the HTML reports.
 */
@NullMarked
package org.sparsetune.cli;

import org.jspecify.annotations.NullMarked;
