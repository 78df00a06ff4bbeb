/**
 * Pure judgements: what a cluster survives, findings, what-ifs, and the review of somebody's
 * reassignment file. It uses {@code plan}, {@code guard} and {@code model}.
 */
@NullMarked
package kafkarf.audit;

import org.jspecify.annotations.NullMarked;
