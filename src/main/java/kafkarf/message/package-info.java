/**
 * What every package needs to tell the operator something: reasons, errors, and the spelling of
 * numbers and lists. It uses no other package.
 */
@NullMarked
package kafkarf.message;

import org.jspecify.annotations.NullMarked;
