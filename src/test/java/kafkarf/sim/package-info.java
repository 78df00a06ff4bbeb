/** A seeded, in-memory Kafka cluster with faults, which drives the real run and rollout code. */
package kafkarf.sim;
