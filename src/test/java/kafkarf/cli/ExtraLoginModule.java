package kafkarf.cli;

import org.apache.kafka.common.security.plain.PlainLoginModule;

/** Stands for a vendor's login module, which is in none of the tool's own jars. */
public final class ExtraLoginModule extends PlainLoginModule {}
