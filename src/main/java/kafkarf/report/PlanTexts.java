package kafkarf.report;

import java.util.List;
import java.util.Map;

/**
 * What the command line words for a plan folder.
 *
 * @param warnings as they are printed
 * @param risks the same for an approver
 * @param commands by what each is for, in order; their cluster is HOST:PORT
 */
public record PlanTexts(List<String> warnings, List<String> risks, Map<String, String> commands) {}
