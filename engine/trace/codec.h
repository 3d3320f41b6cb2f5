#pragma once

// Traces and requests as bytes. The worker's pipe carries CBOR, because sources need not be valid
// UTF-8; scripts get JSON.

#include "engine/trace/request.h"
#include "engine/trace/trace.h"

#include <string_view>

namespace passwalk {

inline constexpr int traceFormat = 1;

/// One line. Scenes and marks are large, and come only `withScenes`.
std::string toJson(const Trace& trace, bool withScenes);
std::string toJson(const std::vector<LabInfo>& labs);
std::string evidenceName(Evidence evidence);

std::string encode(const Request& request);
std::string encode(const std::vector<LabInfo>& labs);
/// Prefixed with its length, since parts follow each other on one pipe.
std::string encodeFrame(const Trace& part);

std::optional<Request> decodeRequest(std::string_view bytes);
std::vector<LabInfo> decodeLabs(std::string_view bytes);
/// Takes the first frame off `bytes`, if all of it has arrived.
std::optional<Trace> takeFrame(std::string_view& bytes);

} // namespace passwalk
