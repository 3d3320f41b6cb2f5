#include "app/window/keys_dialog.h"

#include "app/library/resource.h"
#include "app/window/style.h"

#include <QTextBrowser>
#include <QTextTable>
#include <QVBoxLayout>

namespace passwalk {
namespace {

/// The keys in bold, in a column of the same width in every table.
void restyle(QTextTable& table) {
  table.removeRows(0, 1);
  QTextTableFormat format;
  format.setHeaderRowCount(0);
  format.setBorder(0);
  format.setCellPadding(3);
  format.setTopMargin(4);
  format.setBottomMargin(18);
  format.setColumnWidthConstraints({QTextLength(QTextLength::PercentageLength, 32),
                                    QTextLength(QTextLength::PercentageLength, 68)});
  table.setFormat(format);
  QTextCharFormat bold;
  bold.setFontWeight(QFont::DemiBold);
  for (int row = 0; row < table.rows(); ++row) {
    QTextCursor keys = table.cellAt(row, 0).firstCursorPosition();
    keys.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    keys.mergeCharFormat(bold);
  }
}

} // namespace

KeysDialog::KeysDialog(QWidget* parent, const QString& section) : QDialog(parent) {
  setWindowTitle(tr("Keys"));
  setAttribute(Qt::WA_DeleteOnClose);
  resize(parent->width() * 2 / 3, parent->height() * 9 / 10);

  auto* page = new QTextBrowser;
  page->setObjectName("keys");
  page->setAccessibleName(tr("Keys"));
  page->setFrameShape(QFrame::NoFrame);
  page->setOpenLinks(false);
  QStringList sections = qs(resourceText("docs/keys.md")).split("\n## ").mid(1);
  std::ranges::stable_partition(sections,
                                [&](const QString& text) { return text.startsWith(section); });
  page->setMarkdown("## " + sections.join("\n## "));
  page->document()->setDocumentMargin(14);
  for (QTextFrame* frame : page->document()->rootFrame()->childFrames())
    if (auto* table = qobject_cast<QTextTable*>(frame))
      restyle(*table);
  QPushButton* close = makeButton("close-keys", tr("Close"));
  connect(close, &QPushButton::clicked, this, &QDialog::reject);

  auto* column = new QVBoxLayout(this);
  column->addWidget(page);
  column->addWidget(close, 0, Qt::AlignRight);
}

} // namespace passwalk
