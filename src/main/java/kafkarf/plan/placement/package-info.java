/**
 * Chooses the brokers and the preferred leader of each new replica list, by the numbered rules of
 * docs/placement.md. This package does no I/O.
 */
@NullMarked
package kafkarf.plan.placement;

import org.jspecify.annotations.NullMarked;
