/** Real local brokers and the means to drive them, for the tests, the demo and the benchmark. */
package kafkarf.lab;
