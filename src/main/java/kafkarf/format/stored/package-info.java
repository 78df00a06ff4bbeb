/** The tool's own files. Each version of each has records of its own, which never change. */
@NullMarked
package kafkarf.format.stored;

import org.jspecify.annotations.NullMarked;
