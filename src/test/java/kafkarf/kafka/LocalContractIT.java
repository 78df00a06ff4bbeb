package kafkarf.kafka;

import kafkarf.lab.LocalCluster;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Topics;

class LocalContractIT extends RealContract {
  LocalCluster brokers() {
    return OnRealBrokers.sharedCluster();
  }

  @Override
  Topics topics() {
    return Topics.of(brokers());
  }

  @Override
  protected boolean modern() {
    return true;
  }

  @Override
  protected void stop(int broker) {
    brokers().stop(broker);
  }

  @Override
  protected void crash(int broker) {
    brokers().crash(broker);
  }

  @Override
  protected void startAll() {
    brokers().startAll();
  }
}
