/** Decides which commands the operator is told to type, and spells them. */
@NullMarked
package kafkarf.cli.advice;

import org.jspecify.annotations.NullMarked;
