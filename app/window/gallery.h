#pragma once

#include "app/library/examples.h"
#include "engine/trace/option.h"
#include "views/theme.h"

#include <QDialog>

namespace passwalk {

/// Every lab's examples, each with a line on what it teaches and a look at its code.
class Gallery : public QDialog {
  Q_OBJECT

public:
  Gallery(const std::vector<LabInfo>& labs, const std::string& currentLab, const Theme& theme,
          QWidget* parent);

Q_SIGNALS:
  void chosen(const passwalk::Example& example);

private:
  std::vector<Example> examples_;
};

} // namespace passwalk
