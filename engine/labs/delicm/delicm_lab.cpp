#include "engine/labs/delicm/delicm_lab.h"

#include "engine/labs/delicm/facts/walk_through.h"
#include "engine/polyhedral/options.h"

namespace passwalk::delicm {

Lab lab() {
  const std::vector<Option> own{
      {.name = "licm",
       .label = "Run LICM first",
       .help = "Whether LICM runs on C input before Polly; auto runs it unless your own loops "
               "already carry a scalar",
       .value = "auto",
       .choices = {{"auto", "if no loop carries a scalar"}, {"on", "always"}, {"off", "never"}}},
      {.name = "store",
       .label = "store",
       .help = "The store whose cells the timeline shows, counted from 1",
       .place = Option::Place::Step,
       .discovered = true},
      {.name = "access",
       .label = "access",
       .help = "The partial access that is drawn, counted from 1",
       .place = Option::Place::Step,
       .discovered = true}};
  LabInfo info{.name = "delicm",
               .title = "DeLICM",
               .summary = "Scalars move into idle array cells, and false dependences go"};
  for (const auto& options : {polyhedral::modelOptions(), polyhedral::plotOptions(), own})
    info.options.insert(info.options.end(), options.begin(), options.end());
  return {info, walkThrough};
}

} // namespace passwalk::delicm
