/**
 * The bytes of a file: opened through any packing or archive, and written whole or not at all.
 * Binary formats that are not read are refused here by name.
 */
package org.sparsetune.io.internal.bytes;
