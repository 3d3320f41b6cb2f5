#pragma once

#include "engine/trace/trace.h"

#include <QtGlobal>

namespace passwalk::test {

/// The first scene of this kind in a step's picture.
template <typename Kind>
const Kind& sceneOf(const Trace& trace, const std::string& stepId) {
  if (const Step* step = trace.findStep(stepId))
    for (const Column& column : step->columns)
      for (const std::string& id : column.scenes)
        if (const auto* content = std::get_if<Kind>(&trace.scenes.at(id).content))
          return *content;
  qFatal("step '%s' is missing, or lacks that kind of scene", stepId.c_str());
}

} // namespace passwalk::test
