package kafkarf.lab;

import java.util.function.Supplier;
import kafkarf.app.Cleaning;
import kafkarf.app.Operator;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.status.Progress;

/** Agrees to every change, and listens to nothing. */
public class SilentOperator implements Operator {
  @Override
  public boolean approve(Preview preview, boolean needsConsent) {
    return true;
  }

  @Override
  public void warn(String warning) {}

  @Override
  public void note(String note) {}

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
