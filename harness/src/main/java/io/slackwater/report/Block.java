package io.slackwater.report;

/** A part of a page. Its text is plain: each format escapes what it must. */
sealed interface Block
    permits Block.Headline,
        Block.Heading,
        Block.Paragraph,
        Block.Warning,
        Block.Footnote,
        Block.Code,
        Table {
  /** The conclusion. */
  record Headline(String text) implements Block {}

  /** Names what follows. */
  record Heading(String text) implements Block {}

  /** Text that may be wrapped. */
  record Paragraph(String text) implements Block {}

  /** Something that the reader must not miss. */
  record Warning(String text) implements Block {}

  /** Small print, set close to the block before it. */
  record Footnote(String text) implements Block {}

  /** Lines that must stay as they are: settings to paste, or a chart. */
  record Code(String language, String text) implements Block {}
}
