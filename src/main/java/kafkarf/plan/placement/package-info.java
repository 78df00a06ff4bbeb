/** Pure: chooses the brokers of each new replica list, by the rules of docs/placement.md. */
@NullMarked
package kafkarf.plan.placement;

import org.jspecify.annotations.NullMarked;
