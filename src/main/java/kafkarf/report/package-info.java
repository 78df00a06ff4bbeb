/**
 * Documents for people: the runbook. Its shell functions are a resource, which shellcheck reads.
 */
@NullMarked
package kafkarf.report;

import org.jspecify.annotations.NullMarked;
