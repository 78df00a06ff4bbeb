/**
 * The types with which every package tells the operator something: errors, warnings, and the
 * formatting of numbers and lists. This package uses no other.
 */
@NullMarked
package kafkarf.message;

import org.jspecify.annotations.NullMarked;
