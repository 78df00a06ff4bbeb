package kafkarf.model;

/** Names one replica. */
public record ReplicaId(PartitionId partition, int broker) {}
