#pragma once

#include "engine/evaluate/sample.h"

#include <array>
#include <optional>

namespace passwalk::evaluate {

/// The memory of one run. Only what is touched takes room, so a huge global costs nothing.
class Memory {
public:
  explicit Memory(Sample& sample) : sample_(sample), stacks_(sample.conditions().group.count()) {}

  /// Each work-item has local variables of its own, at the same addresses.
  void switchTo(int item) { item_ = item; }

  enum class Fill { Sampled, Zeros, Undefined };
  /// Brings an object to life. Those from outside need no such call.
  void create(int id, std::int64_t bytes, Fill fill);
  /// For OpenCL's `local` parameters. One that is read first stands for data that is already there.
  void createIfWrittenFirst(int id, std::int64_t bytes) {
    contents(id).bytesIfWrittenFirst = bytes;
  }
  /// In its place. What lay past a shorter end is lost.
  void resize(int id, std::int64_t bytes);
  void destroy(int id);
  bool isAlive(int id) const;
  /// Whether this run, and not only the other, has created it.
  bool isCreated(int id) const;
  bool isSampled(int id) { return contents(id).fill == Fill::Sampled; }
  /// Sets part of a global's initial value, which does not count as a write.
  void preset(Sample::Place place, const llvm::APInt& bits);
  /// Gives an object the sample's numbers anew. The pointers that were written to it stay.
  void refill(int id);
  /// What has been written so far becomes input.
  void forgetWrites();

  /// These end the run if the bytes are not all inside one living object.
  Scalar load(const Scalar& address, unsigned width);
  void store(const Scalar& address, const Scalar& value);
  void copy(const Scalar& to, const Scalar& from, std::int64_t bytes);

  /// The object at whose end the run stopped, or -1.
  int overrun() const { return overrun_; }

  /// Without any check.
  Scalar read(Sample::Place place, unsigned width);
  bool isTouched(Sample::Place place) { return at(place).filled; }
  bool isWritten(Sample::Place place) { return at(place).written; }
  /// Where the numbers and pointers start that this run wrote to, in ascending order.
  std::vector<std::int64_t> writtenLeaves(int id) const;

private:
  struct Byte {
    std::uint8_t value = 0;
    /// A mask.
    std::uint8_t known = 0;
    bool filled = false;
    bool written = false;
  };
  static constexpr std::int64_t pageSize = 256;
  struct Contents {
    /// Unset for an object from outside, whose length depends on its shape.
    std::optional<std::int64_t> bytes;
    Fill fill = Fill::Sampled;
    bool alive = true;
    std::int64_t bytesIfWrittenFirst = 0;
    std::map<std::int64_t, std::array<Byte, pageSize>> pages;
    /// The page that was used last, as most accesses stay on it.
    std::int64_t recentNumber = -1;
    Byte* recentPage = nullptr;

    Byte& at(std::int64_t offset);
  };

  static bool isOnPage(Sample::Place first, std::int64_t further) {
    return first.offset % pageSize + further < pageSize;
  }
  Contents& contents(int id);
  Sample::Place check(const Scalar& address, std::int64_t bytes, const char* verb);
  Byte& at(Sample::Place place) { return contents(place.object).at(place.offset); }
  const Byte& filled(Contents& contents, Sample::Place place);
  void write(Sample::Place place, const Scalar& value);

  Sample& sample_;
  std::deque<Contents> contents_;
  /// By work-item. The first keeps its variables in `contents_`.
  std::vector<std::map<int, Contents>> stacks_;
  int item_ = 0;
  int overrun_ = -1;
};

} // namespace passwalk::evaluate
