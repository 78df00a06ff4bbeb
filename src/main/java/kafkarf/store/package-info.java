/**
 * The plan folder on disk: locking it, forcing writes, and renaming them into place. It uses {@code
 * run}, {@code format} and {@code model}.
 */
@NullMarked
package kafkarf.store;

import org.jspecify.annotations.NullMarked;
