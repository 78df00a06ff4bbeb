package kafkarf.rollout.records;

import org.jspecify.annotations.Nullable;

/**
 * A record read from disk, with the time at which it was saved.
 *
 * @param at milliseconds since 1970; 0 if the file does not say
 * @param path the path that the plan was last run by; null if the file does not say
 */
public record Saved<T>(T record, long at, @Nullable String path) {}
