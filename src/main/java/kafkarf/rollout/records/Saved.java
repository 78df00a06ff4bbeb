package kafkarf.rollout.records;

import org.jspecify.annotations.Nullable;

/**
 * A record as it is found on disk.
 *
 * @param at when it was saved, in milliseconds since 1970; 0 if the file does not say
 * @param path that of the plan, as it was last run, if the file says
 */
public record Saved<T>(T record, long at, @Nullable String path) {}
