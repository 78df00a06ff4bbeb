package kafkarf.rollout.traffic;

import kafkarf.model.Setting;
import kafkarf.model.SettingKey;

/**
 * One direction of a broker's replication traffic: what it sends as a leader, or what it receives
 * as a follower. Each direction has its own throttle rate.
 */
public record Link(int broker, boolean sending) {
  static Link of(SettingKey rate) {
    return new Link(rate.broker(), rate.setting() == Setting.LEADER_RATE);
  }

  public SettingKey rate() {
    return SettingKey.of(sending ? Setting.LEADER_RATE : Setting.FOLLOWER_RATE, broker);
  }
}
