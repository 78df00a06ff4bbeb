package kafkarf.rollout;

/** What an active partition calls for. */
enum NextAction {
  /** It is queued, blocked, done or skipped. */
  INACTIVE,
  /** It is copying, or what it shows has yet to be confirmed. */
  BUSY,
  /** It stays active, but is getting nowhere. */
  BLOCKED,
  START,
  CANCEL,
  /** Its move has ended, and it is no longer active. */
  LANDED,
  /** It is back where it was, though its move was accepted. That has yet to be confirmed. */
  SEEMS_UNDONE,
  /** Somebody else has cancelled or undone its move. */
  UNDONE
}
