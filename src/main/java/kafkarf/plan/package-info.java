/**
 * Topic selection, replica placement and staging: pure functions from a cluster to a plan. It uses
 * only {@code model}.
 */
@NullMarked
package kafkarf.plan;

import org.jspecify.annotations.NullMarked;
