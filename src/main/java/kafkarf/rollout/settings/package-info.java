/** Borrowing throttles and min ISR from the cluster, and putting them back. */
@NullMarked
package kafkarf.rollout.settings;

import org.jspecify.annotations.NullMarked;
