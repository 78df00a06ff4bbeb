/**
 * The data that crosses packages, as immutable values that cannot hold an invalid state. It uses no
 * other package.
 */
@NullMarked
package kafkarf.model;

import org.jspecify.annotations.NullMarked;
