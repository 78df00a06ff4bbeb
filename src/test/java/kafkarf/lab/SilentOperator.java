package kafkarf.lab;

import java.util.Set;
import java.util.function.Supplier;
import kafkarf.app.Operator;
import kafkarf.app.Preview;
import kafkarf.message.Notice;
import kafkarf.model.SettingKey;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.status.Progress;

/** Agrees to every change, and listens to nothing. */
public class SilentOperator implements Operator {
  @Override
  public boolean approve(Preview preview) {
    return true;
  }

  @Override
  public void warn(Notice warning) {}

  @Override
  public void tell(String message) {}

  @Override
  public void event(Event event) {}

  @Override
  public void progress(Supplier<Progress> progress, Set<SettingKey> borrowed) {}
}
