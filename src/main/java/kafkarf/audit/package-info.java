/**
 * Audits a cluster: what it survives, the findings and the commands that mend them, what the loss
 * of brokers would do, and the review of a reassignment file. This package does no I/O.
 */
@NullMarked
package kafkarf.audit;

import org.jspecify.annotations.NullMarked;
