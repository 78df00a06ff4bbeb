/**
 * Changes the settings that moves need (throttles, min ISR and unclean elections) and puts them
 * back. Also makes a plan's lasting changes of min ISR.
 */
@NullMarked
package kafkarf.rollout.settings;

import org.jspecify.annotations.NullMarked;
