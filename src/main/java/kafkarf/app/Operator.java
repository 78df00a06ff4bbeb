package kafkarf.app;

import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Steering;
import kafkarf.run.Runner;

/** Whoever follows a change, and agrees to it. */
public interface Operator extends Runner.Watcher {
  /**
   * What a run is about to do.
   *
   * @param owed how many settings earlier runs have left borrowed
   * @param elects whether it ends by electing new preferred leaders
   */
  record Preview(Preflight preflight, int owed, boolean elects) {}

  /** What a request to pause or adjust would change. */
  record SteeringPreview(Steering steering, Limits before, Preflight preflight, boolean running) {}

  void warn(String warning);

  void note(String note);

  /**
   * Shows the preview, and says whether to go ahead. Consent is needed only if it changes
   * something.
   */
  boolean approve(Preview preview, boolean needsConsent);

  boolean approve(SteeringPreview preview);

  boolean approve(Cleaning.Preview preview);
}
