package kafkarf.lab;

import java.util.function.Supplier;
import kafkarf.app.Cleaning;
import kafkarf.app.Operator;
import kafkarf.message.Reason;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.status.Progress;

/** Agrees to every change, and listens to nothing. */
public class SilentOperator implements Operator {
  @Override
  public boolean approve(Preview preview, boolean needsConsent) {
    return true;
  }

  @Override
  public void warn(Reason warning) {}

  @Override
  public void note(Reason note) {}

  @Override
  public void event(Event event) {}

  @Override
  public void progress(Supplier<Progress> progress) {}

  @Override
  public boolean approve(SteeringPreview preview) {
    return true;
  }

  @Override
  public boolean approve(Cleaning.Preview preview) {
    return true;
  }
}
