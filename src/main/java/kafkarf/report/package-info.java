/** Documents for people: the runbook. Its templates and shell functions are resources. */
@NullMarked
package kafkarf.report;

import org.jspecify.annotations.NullMarked;
