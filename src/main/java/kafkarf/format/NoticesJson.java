package kafkarf.format;

import java.util.List;
import kafkarf.message.Notice;
import org.jspecify.annotations.Nullable;

/**
 * A command's warnings as JSON output has them: once as the printed sentences, and again as objects
 * with stable names for scripts.
 */
public record NoticesJson(List<String> warnings, List<NoticeJson> notices) {
  public record NoticeJson(String name, String message, @Nullable String cure) {
    public static NoticeJson of(Notice notice) {
      return new NoticeJson(notice.name(), notice.fact(), notice.cure());
    }
  }

  public static NoticesJson of(List<Notice> notices) {
    return new NoticesJson(Notice.texts(notices), notices.stream().map(NoticeJson::of).toList());
  }
}
