package kafkarf.rollout.traffic;

import kafkarf.model.Setting;
import kafkarf.model.SettingKey;

/** What one broker sends, or what it receives. Each has a throttle rate of its own. */
public record Link(int broker, boolean sending) {
  static Link of(SettingKey rate) {
    return new Link(rate.broker(), rate.setting() == Setting.LEADER_RATE);
  }

  public SettingKey rate() {
    return SettingKey.of(sending ? Setting.LEADER_RATE : Setting.FOLLOWER_RATE, broker);
  }
}
