#pragma once

// The DeLICM lab's steps. Each function reports one or more of them, in the order given here.

#include "engine/labs/delicm/facts/facts.h"
#include "engine/polyhedral/storage/telling/stage.h"

#include <nlohmann/json_fwd.hpp>

namespace passwalk::delicm {

/// How values pass through the scalars, and what that costs.
void tellScalarDependences(const storage::Stage& stage);
/// Where the scalars come from. False if there are none.
bool tellScalars(const storage::Stage& stage, const Promotion& promotion);
void tellStores(const storage::Stage& stage, const Findings& findings);
void tellFates(const storage::Stage& stage, const Findings& findings);
void tellRewrites(const storage::Stage& stage, const std::vector<storage::Rewrite>& rewrites);
void tellRemovals(const storage::Stage& stage, const std::vector<SimplifiedAccess>& accesses,
                  const polyhedral::Region& after);

/// The scalars that had moved into the store's cells by the time that this one was tried.
std::vector<const Fate*> tenantsBefore(const Findings& findings, const Fate& fate);
/// Where the scalar's conflict is, and with what.
std::string clashWords(const storage::Stage& stage, const Findings& findings, const Fate& fate);
/// Why a scalar moves or stays, in a sentence or two.
std::string explain(const storage::Stage& stage, const Findings& findings, const Fate& fate);
void addFindings(nlohmann::json& result, const storage::Stage& stage, const Findings& findings);

} // namespace passwalk::delicm
